"""The words that mail clients put round a quote, as regular expressions, by language."""


def either(*groups: str) -> str:
    return "(?:" + "|".join(groups) + ")"


# "On 4 January, Paul WROTE:"
WROTE = either(
    r"\b"
    + either(
        "wrote|writes|written|said|quoting",
        "a écrit|a ecrit|écrivait|schrieb|schreibt|geschrieben|zitat von|schreef|geschreven",
        "citeren|escribió|escribio|escreveu|escribiu|va escriure|ha escrit|ha scritto|scrisse",
        "a scris|skrev|skrivet|skreiv|skrifaði|kirjoitti|kirjutas|rakstīja|rašė|parašė|írta",
        "nap[ií]sa[lł][ai]?|pisze|napsala?|píše|napisao|piše|zapisal|yazdı|yazmış|shkroi",
        "idatzi du|ysgrifennodd|scríobh|menulis|sumulat|isinulat|aliandika|geskryf|đã viết",
        "(?:на)?писа[лв]?[аи]?|пишет|пише|напіса[ўл]а?|написао|напиша|жазды|έγραψε",
        "كتبت?|تمت كتابة|نوشت|نوشته است|نے لکھا|כתבה?|מאת",
    )
    + r"\b",
    "写道|寫道|寫到|書きました|のメッセージ|のメール|작성|เขียนว่า|เขียน|ने लिखा|লিখেছেন",
)

# "ON 4 January, Paul wrote:"
ON = either(
    "on|at|in a message dated|in article|in message|le|am|op|el|em|no dia|às|il giorno|il|in data",
    "den|på|þann|w dniu|dnia|dne|dňa|dana|pe|în|la|pada|noong|vào lúc|vào|ngày|στις|την|в|на",
    "дана|في|בתאריך|ביום|ב-|در تاریخ|در|ในวันที่|เมื่อ|在|于|於",
)

# The labels of a copied header, with spaces left out.
FIELDS = {
    "from": either(
        "from|von|de|van|da|fra|från|frá|od|odesílatel|nadawca|lähettäjä|saatja|feladó|dela|nuo|no",
        "expéditeur|mittente|remitente|absender|afzender|kimden|gönderen|dari|từ|ngườigửi|mulakay",
        "šalje|pošiljatelj|от|откого|отправитель|від|відкого|ад|од|από|من|از|מאת|מ|จาก|प्रेषक",
        "发件人|发信人|寄件者|寄件人|發件人|差出人|送信者|送信元|보낸사람|보낸이|발신자",
    ),
    "date": either(
        "date|sent|datesent|senton|gesendet|gesendetam|datum|envoyé|envoyéle|messagedu|verzonden",
        "verstuurd|enviado|enviadoel|enviadoem|enviados|enviada|enviadaem|enviat|fecha|data|dată",
        "inviato|sendt|skickat|dato|wysłano|wysłane|odesláno|odoslané|dátum|lähetetty|päiväys",
        "päivämäärä|saadetud|elküldve|küldve|trimis|poslano|išsiųsta|nosūtīts|tarih|gönderildi",
        "gönderilmetarihi|terkirim|dikirim|tanggal|đãgửi|ngày|отправлено|дата|надіслано",
        "відправлено|изпратено|послато|στάλθηκε|ημερομηνία|تمالإرسال|تاريخالإرسال|التاريخ|تاریخ",
        "נשלח|תאריך|ส่ง|ส่งเมื่อ|วันที่|发送时间|发送日期|寄件時間|發送時間|时间|日期|寄件日期|傳送時間|已傳送|送信日時|日時|日付",
        "보낸날짜|날짜|보낸시간",
    ),
    "to": either(
        "to|an|à|a|pour|aan|para|per|til|till|do|komu|adresat|vastaanottaja|adressaat|címzett|către",
        "kam|prima|za|kime|alıcı|kepada|ke|đến|tới|кому|до|προς|إلى|به|אל|ถึง|收件人|收件者|宛先",
        "받는사람",
    ),
    "subject": either(
        "subject|subj|betreff|thema|objet|sujet|onderwerp|asunto|assunto|assumpte|oggetto|emne|ämne|efni",
        "temat|předmět|predmet|aihe|teema|tárgy|subiect|tema|tēma|zadeva|konu|subjek|perihal|judul",
        "chủđề|тема|относно|θέμα|الموضوع|موضوع|נושא|เรื่อง|ชื่อเรื่อง|主题|主旨|主題|件名|제목",
    ),
    "other": either(
        "cc|bcc|reply-to|importance|priority|attachments|kopie|kopi|kopia|kopio|copie|copieà|copia",
        "sentby|gesendetvon|envoyépar|enviadopor|inviatoda|verzondendoor|pleaserespondto",
        "dw|antwortan|répondreà|risposta|respondera|копия|копія|抄送人?|副本|密件副本|回覆至|重要性|附件|참조|עותק|نسخة|สำเนา",
    ),
}

# "----- ORIGINAL MESSAGE -----"
ORIGINAL = either(
    r"original(?: (?:message|e-?mail|mail|text))?|reply message|replied message|previous message",
    r"(?:please )?(?:type your )?(?:reply|write|respond) above this line",
    r"ursprüngliche (?:nachricht|mitteilung|daten)|original-?nachricht|message d['’]origine",
    r"(?:message|e-?mail|courriel|mail|mensaje|mensagem|missatge|mesaj) original",
    r"messaggio originale|(?:oorspronkelijk|origineel) bericht|ursprungligt meddelande",
    r"originalmeddelande|op+rindelig meddelelse|opprinnelig melding|original(?:melding| besked)",
    r"alkuperäinen viesti|oryginalna wiadomość|wiadomość oryginalna|původní (?:zpráva|e-?mail)",
    r"pôvodná správa|eredeti (?:üzenet|levél)|izvorna poruka|(?:orijinal|özgün) (?:mesaj|ileti)",
    r"pesan asli|(?:tin nhắn|thư) gốc|исходное сообщение|(?:вихідне|оригінальне) повідомлення",
    r"оригинално (?:писмо|съобщение)|αρχικό μήνυμα|الرسالة الأصلية|הודעה מקורית|ข้อความต้นฉบับ",
    r"ข้อความดั้งเดิม|原始邮件|邮件原件|回复的原邮件",
    r"原始郵件|回覆的原郵件|原始信件|原始訊息|元のメッセージ|원본 (?:메일|메시지)",
)

FORWARDED = either(
    r"(?:begin |start of )?forwarded (?:message|mail|e-?mail)(?: from .{1,150})?",
    r"forwarded by .{1,150}|(?:anfang der )?weitergeleiteten? (?:nachricht|e-mail)",
    r"(?:début du )?message (?:transféré|réexpédié)|(?:begin )?doorgestuurd bericht",
    r"(?:inicio del )?mensaje reenviado|(?:início da )?mensagem (?:re)?encaminhada",
    r"(?:inizio )?messaggio inoltrato|vidarebefordrat (?:meddelande|mejl|brev)",
    r"videresendt (?:melding|meddelelse|besked|e-post)|(?:edelleen)?(?:lähetetty|välitetty) viesti",
    r"(?:początek )?przekaz\w+ wiadomoś\w+|wiadomość przekazana(?: dalej)?|přeposlaná zpráva",
    r"továbbított (?:üzenet|levél)|mesaj redirecționat",
    r"(?:yönlendirilen|[iİ]letilen) (?:ileti|mesaj)",
    r"pesan (?:yang diteruskan|terusan)|thư (?:đã |được )*chuyển tiếp|προωθημένο μήνυμα",
    r"(?:начало )?пере(?:сылаем|сланн|адресованн|направленн)\w+ сообщени\w|переслане повідомлення",
    r"رسالة معاد توجيهها|הודעה שהועברה|ข้อความที่ส่งต่อ",
    r"转发的?邮件信?息?|(?:開始)?轉寄的?(?:郵件|訊息)|下面是被转发的邮件|転送された?メッセージ",
    r"転送メッセージ|전달된 (?:메일|메시지)",
)
FORWARD_PREFIX = "(?:fwd?|wg|tr|rv|enc|doorst|vb|pd|fs|пересл|转发|轉寄|転送|전달)"

# "SENT FROM my iPhone"
SENT_FROM = either(
    "sent (?:from|with|via|using)|get|envoyé (?:de|depuis|à partir|avec)|obtenir|télécharger",
    "von meinem|gesendet (?:von|mit)|diese nachricht wurde von|enviad[oa] (?:de|do|a partir|via)",
    "obtener|obter|inviato|ottieni|scarica|verzonden|verstuurd|skickat|hämta|sendt fra|få|hent",
    "wysłane|wiadomość wysłana|pobierz|odesláno|lähetetty|trimis|dikirim|(?:được |đã )?gửi từ",
    "отправлено|надіслано|відправлено|скачайте|στάλθηκε|أُ?رسلت?|تم الإرسال|נשלח|ส่งจาก",
    "发自|从我的|從我的|来自|获取|나의|내",
)
DEVICE = either(
    r"i-?phon[eu]|ipad|ipod|android|samsung|galaxy|blackberry|huawei|xiaomi|pixel|xperia|outlook",
    r"windows|yahoo|proton|mail\b|thunderbird|spark|sparrow|superhuman|t[eé]l[eé][fp]|phone",
    r"mailspring|mailbird",
    r"mobil|móvil|celular|cellulare|tablet|почт|пошт|телефон|手机|邮箱|갤럭시",
)
SENT_FROM_WHOLE = either(
    r"(?:iphone|ipad|android)\S{0,12} ?(?:から送信|gönderildi|küldve)",
    r"(?:從|从|已從|由|使用|傳送自|寄自|發自|发自|取得|获取|來自|来自) ?(?:我的)? ?[a-z\d ]{0,20}"
    r"(?:iphone|ipad|android|ios|outlook|galaxy|samsung|windows|yahoo|mail|[華华][為为]|小米|網易|网易|qq)"
    r"[^,，;!?]{0,30}",
    r"yahoo mail: search, organi[sz]e, conquer|this message was sent using IMP, .{0,40}",
)

# Only a disclaimer opens with these.
DISCLAIMER = either(
    r"(?:confidentiality|legal|privacy) (?:notice|statement|disclaimer)|aviso legal",
    r"confidentiality note",
    r"(?:本|此)封?(?:電子|电子)?(?:郵件|邮件|信件).{0,80}(?:機密|机密|保密)|免[責责][聲声]明",
    r"if you are not the intended recipient|please consider the environment before printing",
    r".{0,80} registered in (?:england|scotland)\b.{0,60}\d{6}",
)
# A player who plots may open with these too, so they count only beside a word of LEGALESE.
CAUTION = either(
    r"important (?:notice|note|statement|disclaimer)|(?:legal|privacy) note|disclaimer:",
    r"(?:(?:notice|caution|warning|confidential|important)\W{1,4})?"
    r"(?:this|the (?:information|contents?)(?: \w+){0,3} (?:in|of) this)"
    r" (?:e-?mail|message|communication|transmission|electronic)\b.{0,200}"
    r"(?:confidential|privileged|intended (?:solely|only|recipient)|for viruses|outside (?:of )?"
    r"(?:the|your|our) organi)",
    r"if you (?:have )?received this \S+ in error",
    r"diese (?:e-?mail|nachricht)\b.{0,120}(?:vertrauliche|auf viren)",
    r"ce (?:message|courriel|mail)\b.{0,150}confidentiel",
    r"est[ea] (?:mensaje|correo|mensagem|e-?mail)\b.{0,150}confidencia",
    r"(?:le informazioni contenute in )?quest[oa] (?:messaggio|e-?mail)\b.{0,150}"
    r"(?:riservat|confidenzial)",
    r"(?:dit|deze) (?:bericht|e-?mail)\b.{0,150}(?:vertrouwelijk|niet voor u)",
    r"(?:это|данное|настоящее) (?:сообщение|письмо)\b.{0,150}конфиденциальн",
)
LEGALESE = either(
    r"addresse[ed]|recipient|sender|attachment|privileged|\bsole|authori[sz]ed|prohibited|liab",
    r"disclos|proprietary|delete|opinions|virus|organi[sz]ation|adressat|empfänger|absender|viren",
    r"informationen|destinat|pièces jointes|adjunto|anexo|allegat|geadresseerde|bestemd|адресат",
    r"получател|информаци|confidential information|individual|destroy it|informaç|información",
)
