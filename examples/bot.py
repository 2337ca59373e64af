"""Play one seat to the end: PBEM_TOKEN=... python bot.py https://dune.example.org GAME"""

import json
import os
import sys
import time
from urllib.request import Request, urlopen

site, game = sys.argv[1:3]
headers = {"Authorization": f"Bearer {os.environ['PBEM_TOKEN']}"}


def call(path, body=None):
    data = json.dumps(body).encode() if body else None
    request = Request(f"{site}/api/v1/games/{game}{path}", data, headers)
    request.add_header("Content-Type", "application/json")
    with urlopen(request, timeout=30) as response:
        return json.load(response)


while (summary := call(""))["status"] in ("inviting", "running"):
    asked = call("/requests")
    if not asked["mine"] or asked["mine"]["orders"]:
        time.sleep(5)
        continue
    # The example is always legal. Your own ideas go here: see /view and /choices.
    text = asked["mine"]["example"]
    print(call("/orders", {"wait": asked["wait"], "text": text})["orders"])
print("Winners:", ", ".join(summary["winners"]))
