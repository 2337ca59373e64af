"""The campaign pages: the list, a new one's form, and each one's standings, views and forms."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from engine import DocumentError, default_pack, read_pack
from engine.messages import Message, Text, listed
from engine.pack import Pack
from pbem.addresses import plain
from pbem.campaigns import acts, chart, divisions, options, organising, reports, roster, scoring
from pbem.campaigns.acts import approvals, naming, staff
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.acts.views import VIEWS
from pbem.campaigns.league import League
from pbem.campaigns.standings import as_csv, by_division, standings
from pbem.errors import Refusal
from pbem.games import ratings
from pbem.service import Work
from pbem.store.models import Member, Person
from pbem.web.context import go, me, service, status_of, tell, transaction, zone

pages = Blueprint("campaigns", __name__, url_prefix="/campaigns")


def _find(work: Work, campaign_id: int, lock: bool = False) -> tuple[League, Person]:
    person = me(work)
    try:
        league = League.lock(work, campaign_id) if lock else League.read(work, campaign_id)
    except Refusal as refusal:
        abort(404, refusal.detail)
    if not league.is_shown_to(person):
        abort(403, Message("This campaign is by invitation. Ask its moderator for one."))
    return league, person


@pages.get("")
def index() -> str:
    with service().reading() as work:
        person = me(work)
        return render_template(
            "campaigns/index.html",
            campaigns=[
                (each, reports.state_text(each, zone()), each.member_of(person))
                for each in organising.shown_to(work, person)
            ],
            reputation=ratings.of(work, person).text,
        )


@pages.route("/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    def form(**told: object) -> str:
        typed = options.DEFAULTS | request.form.to_dict()
        return render_template("campaigns/new.html", sections=options.SECTIONS, typed=typed, **told)

    posted = request.method == "POST"
    try:
        with transaction(posted) as work:
            person = me(work)
            if not posted:
                return form()
            name = request.form.get("name", "")
            campaign_id = organising.host(work, name, person, _options(), _pack()).campaign.id
    except Refusal as refusal:
        return form(refusal=refusal.detail), status_of(refusal)
    return go("campaigns.manage", campaign_id=campaign_id)


def _options() -> dict[str, str]:
    return {name: typed for name, typed in request.form.items() if name in options.OPTIONS}


def _upload(name: str) -> bytes:
    return request.files[name].read() if name in request.files else b""


def _pack() -> Pack:
    try:
        return read_pack(source) if (source := _upload("pack")) else default_pack()
    except DocumentError as error:
        faults = [str(fault) for fault in error.faults[:5]]
        raise Refusal("The pack cannot be used: {faults:semicolon}", faults=faults) from None


def _season(league: League) -> int:
    try:
        return league.season(request.args.get("season", type=int))
    except Refusal as refusal:
        abort(404, refusal.detail)


def _page(template: str, league: League, person: Person, **values: object) -> str:
    """Each has the campaign's state, its tabs, and the proposals that wait for approval."""
    proposals = [
        (
            motion,
            approvals.describe(league, motion),
            approvals.tally(motion),
            approvals.may_decide(league, motion, person) and person.id not in motion.agreed,
        )
        for motion in league.motions
    ]
    return render_template(
        f"campaigns/{template}.html",
        league=league,
        campaign=league.campaign,
        state=reports.state_text(league, zone()),
        person=person,
        is_moderator=league.is_moderator(person),
        proposals=proposals,
        meant_for=lambda word: ACTS[word].meant_for(league),
        **values,
    )


def _choices(league: League, members: list[Member]) -> dict[str, Text]:
    names = league.names()
    by_name = sorted(members, key=lambda each: str(names[each.id]).casefold())
    return {"": Message("Choose")} | {naming.reference(e): names[e.id] for e in by_name}


def _standings_page(league: League, person: Person, **told: object) -> str:
    season, member = _season(league), league.member_of(person)
    rows, rounds = standings(league, season), league.rounds(season)
    asked = request.args.get("round", type=int)
    shown = next((each for each in rounds if each.number == asked), rounds[-1] if rounds else None)
    factions = {key: each.name for key, each in league.pack.factions.items()}
    # A rating would tell who is behind a number.
    named = [] if league.options.terms.anonymous else [row.member.person_id for row in rows]
    parts = by_division(rows)
    own = next((part for part in parts.values() if any(r.member is member for r in part)), None)
    return _page(
        "show",
        league,
        person,
        member=member,
        lacks_name=member and reports.lacks_name(league, member),
        season=season,
        divisions=parts,
        signed=scoring.signed_text,
        adjustments=reports.adjustment_lines(rows),
        reputations=ratings.of_people(league.work, named),
        chart=chart.chart(own or next(iter(parts.values()), []), member),
        frame=chart,
        factions={"none": Message("As drawn"), **factions},
        rounds=rounds,
        shown=shown,
        tables=reports.table_reports(league, shown) if shown else [],
        my_games=[each.game_id for each in shown.entries if each.member is member] if shown else [],
        about=[reports.format_text(league), *scoring.explained(league.options)],
        **told,
    )


def _check_moderator(league: League, person: Person) -> None:
    if not league.is_moderator(person):
        abort(403, Message("Only the campaign's moderator can open this page."))


def _moderator_page(league: League, person: Person, **told: object) -> str:
    _check_moderator(league, person)
    stored = options.DEFAULTS | league.campaign.options
    # After a refusal for a page that was out of date, its options must not come back.
    is_current = request.form.get("meant_for") == ACTS["set"].meant_for(league)
    helpers = staff.co_moderators(league)
    return _page(
        "manage",
        league,
        person,
        warning=reports.length_warning(league),
        roster=roster.places(league),
        players=_choices(league, league.players),
        ranked=_choices(league, [row.member for row in standings(league)]),
        co_moderators=[(staff.label(each), each.text) for each in helpers],
        sections=options.SECTIONS,
        chosen=stored | (_options() if is_current else {}),
        **told,
    )


def _view_page(word: str, league: League, person: Person, **told: object) -> str:
    sections = acts.view(league, person, word)
    return _page("view", league, person, view=VIEWS[word], sections=sections, **told)


def _draw_page(league: League, person: Person, **told: object) -> str:
    _check_moderator(league, person)
    try:
        sections, no_draw = acts.view(league, person, "draw"), None
    except Refusal as refusal:
        sections, no_draw = [], refusal.detail
    names, members = league.names(), {each.id: each for each in league.campaign.members}
    in_division = defaultdict(list)
    for member_id, number in divisions.placed(league).items():
        in_division[number].append(names[member_id])
    return _page(
        "draw",
        league,
        person,
        sections=sections,
        no_draw=no_draw,
        players=_choices(league, league.players),
        divisions={n: sorted(in_division[n], key=str) for n in sorted(in_division)},
        apart=[
            (listed(names[e] for e in pair), ", ".join(naming.reference(members[e]) for e in pair))
            for pair in league.campaign.apart
        ],
        **told,
    )


@pages.route("/<int:campaign_id>", methods=["GET", "POST"])
def show(campaign_id: int) -> ResponseReturnValue:
    return _serve(campaign_id, _standings_page)


@pages.route("/<int:campaign_id>/manage", methods=["GET", "POST"])
def manage(campaign_id: int) -> ResponseReturnValue:
    return _serve(campaign_id, _moderator_page)


@pages.route("/<int:campaign_id>/tables", methods=["GET", "POST"])
def tables(campaign_id: int) -> ResponseReturnValue:
    return _serve(campaign_id, partial(_view_page, "tables"))


@pages.route("/<int:campaign_id>/log", methods=["GET", "POST"])
def log(campaign_id: int) -> ResponseReturnValue:
    return _serve(campaign_id, partial(_view_page, "log"))


@pages.route("/<int:campaign_id>/draw", methods=["GET", "POST"])
def draw(campaign_id: int) -> ResponseReturnValue:
    return _serve(campaign_id, _draw_page)


def _serve(campaign_id: int, page: Callable[..., str]) -> ResponseReturnValue:
    if request.method != "POST":
        with service().reading() as work:
            return page(*_find(work, campaign_id))
    try:
        with service().work() as work:
            league, person = _find(work, campaign_id, lock=True)
            moderated = league.is_moderator(person)
            said = _act(league, person)
            has_stepped_down = moderated and not league.is_moderator(person)
    except Refusal as refusal:
        with service().reading() as work:
            return page(*_find(work, campaign_id), refusal=refusal.detail), status_of(refusal)
    tell(said)
    if has_stepped_down:
        return go("campaigns.index")
    return go(str(request.endpoint), campaign_id=campaign_id)


def _act(league: League, person: Person) -> Text:
    form, word = request.form, request.form.get("act", "")
    text, files = form.get("argument", ""), []
    if word == "set":
        text = "\n".join(f"{name}={plain(typed, 80)}" for name, typed in _options().items())
    elif word in ACTS and "argument" not in form:
        fields = {name: ", ".join(filter(None, form.getlist(name))) for name in form}
        text = ACTS[word].fields.format_map(defaultdict(str, fields))
    if word == "invite" and (content := _upload("file")):
        if text.strip():
            raise Refusal("Give a file or a pasted list, one at a time.")
        files = [(request.files["file"].filename or "", content)]
    return acts.act(league, person, word, text, files=files, meant_for=form.get("meant_for"))


@pages.get("/<int:campaign_id>/standings.csv")
def spreadsheet(campaign_id: int) -> Response:
    with service().reading() as work:
        league, _ = _find(work, campaign_id)
        season = _season(league)
        saved_as = f"attachment; filename=campaign-{campaign_id}-season-{season}.csv"
        headers = {"Content-Disposition": saved_as}
        return Response(as_csv(league, season), mimetype="text/csv", headers=headers)
