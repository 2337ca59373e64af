"""Make Traditional and Simplified spellings, and full-width signs, compare equal."""

import unicodedata

# Each Traditional character of our words and of the default pack's names, and its Simplified form.
_PAIRS = """
    丟丢 並并 亞亚 佈布 佔占 併并 來来 倆俩 個个 們们 倫伦 傑杰 備备 傳传 傾倾 僅仅 僕仆 價价
    償偿 優优 兒儿 內内 兩两 凱凯 別别 刪删 則则 剛刚 劃划 動动 區区 厲厉 員员 問问 啟启 喚唤
    單单 嗎吗 囉啰 國国 圖图 執执 場场 塵尘 墳坟 壓压 夠够 實实 寫写 將将 對对 屬属 峽峡 嶺岭
    帥帅 帶带 幫帮 幹干 幾几 庫库 廢废 廣广 張张 強强 後后 從从 復复 態态 慮虑 應应 懸悬 戰战
    拋抛 掛挂 採采 換换 揮挥 損损 搶抢 撈捞 撥拨 撲扑 擇择 擊击 擋挡 據据 擲掷 擺摆 攜携 敵敌
    數数 於于 時时 暫暂 曉晓 會会 東东 棄弃 極极 槍枪 標标 樣样 機机 權权 殺杀 氣气 決决 沒没
    況况 減减 測测 準准 滿满 潔洁 灣湾 為为 無无 煩烦 爛烂 爾尔 牆墙 犧牺 猶犹 獸兽 現现 瑪玛
    畢毕 畫画 當当 發发 盡尽 盤盘 確确 禦御 禮礼 窪洼 窺窥 範范 紅红 細细 結结 給给 統统 絲丝
    經经 維维 線线 緣缘 總总 繞绕 繼继 續续 羅罗 聖圣 聽听 膠胶 臥卧 臺台 與与 舊旧 萊莱 萬万
    著着 蓋盖 藥药 蘇苏 處处 蠻蛮 裏里 補补 裝装 裡里 襲袭 見见 視视 親亲 覺觉 計计 託托 記记
    設设 許许 訴诉 話话 該该 認认 說说 誰谁 調调 請请 謝谢 證证 議议 護护 變变 讓让 買买 費费
    賂赂 賄贿 資资 賈贾 賭赌 購购 贏赢 贖赎 趕赶 軍军 較较 載载 輪轮 輸输 轉转 辦办 這这 週周
    進进 運运 過过 達达 遠远 遲迟 遷迁 選选 還还 邊边 鄧邓 醫医 針针 銷销 錢钱 錯错 鎖锁 鐘钟
    長长 開开 陣阵 陸陆 隊队 隨随 隻只 雜杂 離离 難难 靈灵 順顺 須须 預预 領领 頭头 題题 額额
    願愿 類类 風风 飛飞 飲饮 餘余 馬马 駐驻 驗验 驢驴 體体 鬥斗 麼么 麽么 點点
"""
_SIMPLIFIED = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_SIMPLIFIED)
