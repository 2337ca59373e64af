"""Time to serve the pages, from request to last byte of HTML: `python -m benchmarks.pages`."""

import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from pbem.demo.post_office import PostOffice
from pbem.web import create_app
from tests.club import ANN, BOB, Club
from tests.web.visitors import Visitor, api_token

RUNS = 100
SEATS = {"atreides": ANN, "harkonnen": BOB, "fremen": "steady", "imperium": "steady"}


def measure(name: str, visitor: Visitor, path: str, **request: object) -> None:
    times = []
    for _ in range(RUNS + 1):
        start = perf_counter()
        response = visitor.client.open(path, **request)
        times.append(1000 * (perf_counter() - start))
        assert response.status_code == 200, response.status
    first, *rest = times
    figures = (median(rest), quantiles(rest, n=20)[-1], first)
    print(
        f"{name:36}{''.join(f'{ms:7.1f} ms' for ms in figures)}{len(response.data) / 1e3:7.0f} KB"
    )


def run(club: Club) -> None:
    app = create_app(club.service)
    app.add_url_rule("/bare", "bare", lambda: "ok")
    club.begin_at("Round 4: ship and move", SEATS)
    ann = Visitor(club, app).sign_in(ANN)
    form = {"csrf_token": ann.get("/sign-in").value("csrf_token"), "action": "preview"}
    with club.match() as match:
        form |= {"wait": match.game.open_wait_id, "ship_to": "Polar Sink", "ship_count": 1}
    bearer = {"Authorization": f"Bearer {api_token(club, ANN)}"}
    print(f"{'':36}{'median':>10}{'95%':>10}{'first':>10}{'size':>10}")
    measure("A bare route", Visitor(club, app), "/bare")
    measure("A bare route, signed in", ann, "/bare")
    measure("Game page: round 4, ship and move", ann, "/games/1")
    measure("Its preview", ann, "/games/1", method="POST", data=form)
    measure("My games", ann, "/")
    measure("API: the view", ann, "/api/v1/games/1/view", headers=bearer)
    club.play_until(None)
    measure("Game page: over", ann, "/games/1")
    measure("Replay: last step, all secrets", ann, "/games/1/replay?step=999")


def main() -> None:
    office = PostOffice()
    office.start()
    with tempfile.TemporaryDirectory() as folder:
        club = Club(Path(folder) / "club", office)
        try:
            run(club)
        finally:
            club.close()
            office.stop()


if __name__ == "__main__":
    main()
