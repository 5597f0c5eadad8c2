import json
import re
from html import unescape
from io import BytesIO
from itertools import pairwise
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.urls import reverse

from analysis.admin import reports
from analysis.findings.freezing import frozen_content
from analysis.judges.rubrics import rubrics_for
from analysis.measures.catalogue import GAMES, extras_of, measures_of
from analysis.records.labels import Rubric
from analysis.records.record import record_of
from analysis.reports import gallery
from analysis.reports.figures import amount
from analysis.reports.links import site_address
from analysis.reports.report import build
from analysis.reports.writing import as_html, as_json, as_svg
from analysis.studies import control
from analysis.studies.published import sources
from games.rules.registry import games
from rogue_games.pass_as_human.measures.sources import HONESTY
from rogue_games.word_wolf.kit import table
from scenarios.files.text import TextFile
from tests.analysis.reported import enrol, in_series, interrogations, study_of
from tests.support.stored_games import model_named, store_games

pytestmark = pytest.mark.django_db

SITE = "http://testserver"
PLAIN = 'name = "plain"\ngame = "interrogation"\ngames = 10\n'
STYLES = """
name = "styles"
game = "interrogation"
games = 18
primary = ["accuracy"]
conditions = { even = {}, classic = { style = "classic" } }

[[hypotheses]]
text = "The classic rogue is caught more often."
measure = "accuracy"
conditions = ["classic", "even"]
"""
SECOND = """
[[hypotheses]]
text = "The even rogue is caught more often."
measure = "accuracy"
conditions = ["even", "classic"]
"""


def styles(even, classic, source=STYLES):
    study = study_of(source)
    enrol(study, interrogations(even, 18), "even")
    enrol(study, interrogations(classic, 18), "classic")
    return study


def result_of(report, measure, part=0):
    return next(each for each in report.parts[part].results if each.measure == measure)


def words_of(report):
    page = re.sub(r"<style>.*?</style>", "", as_html(report), flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]+>", "", page)).split())


def test_a_hypothesis_is_judged_by_the_interval_of_the_difference_not_by_overlap():
    report = build(styles(even=6, classic=12), SITE)
    (claim,) = report.claims
    (found,) = claim.comparisons
    assert found.first.low < found.second.high
    assert (claim.verdict, found.level, found.gap) == ("supported", 0.95, pytest.approx(1 / 3))
    assert found.sentence == "“Accuracy” was higher for classic (67%) than for even (33%)."
    words = words_of(report)
    assert words.index(found.sentence) < words.index("Declared tests")


def test_a_second_comparison_widens_the_intervals_and_the_report_says_when_it_cannot_tell():
    report = build(styles(6, 12, STYLES + SECOND), SITE)
    assert [claim.verdict for claim in report.claims] == ["not settled"] * 2
    assert (report.family, report.claims[0].comparisons[0].level) == (2, 0.975)
    assert "the data cannot tell classic (67%) from even (33%)" in words_of(report)


def test_a_hypothesis_that_came_later_is_exploratory_and_has_no_verdict():
    study = styles(even=2, classic=17)
    study.source += SECOND
    study.amendments.create(reason="A second thought.", changes=["hypotheses"], games_before=7)
    report = build(study, SITE)
    assert [(claim.verdict, claim.amended) for claim in report.claims] == [
        ("supported", False),
        ("", True),
    ]
    assert (report.family, report.claims[1].comparisons[0].standing) == (1, "below")
    words = words_of(report)
    assert study.digest in words
    assert re.search(r"Amendment 1, \d+ \w+ \d{4} .* after 7 games had begun. A second", words)
    assert "Accuracy declared" in words
    assert "Brier score exploratory" in words


def test_a_plot_and_a_frozen_finding_do_not_hide_one_model_among_the_rest():
    study = study_of(STYLES)
    for name, caught in {"keen": 4, "dull": 0, "slow": 0}.items():
        enrol(study, interrogations(caught, 6, models=[name]), "even")
        enrol(study, interrogations(0, 6, models=[name]), "classic")
    plots = {
        name: [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]
        for name, svg in as_svg(build(study, SITE)).items()
    }
    rows = set(pairwise(plots["informed-accuracy.svg"]))
    assert {("even", "22%"), ("keen · even", "67%"), ("dull · even", "0%")} <= rows
    assert {"● keen · even", "● slow · classic"} <= {*plots["informed-accuracy-calibration.svg"]}
    (frozen,) = (x for x in frozen_content(study)["parts"][0]["results"] if x["declared"])
    assert ("keen · even", "67%") in [(row["label"], row["amount"]) for row in frozen["rows"]]


def test_a_primary_measure_with_nothing_to_compare_is_set_against_chance():
    study = study_of(PLAIN + 'primary = "accuracy"')
    enrol(study, interrogations(10, 10, models=["alpha"]))
    (found,) = build(study, SITE).claims[0].comparisons
    assert found.sentence == "“Accuracy” was 100%, above the chance level of 50%."


def test_the_interval_of_a_mean_stops_at_the_ends_of_its_scale():
    study = study_of(PLAIN)
    enrol(study, interrogations(1, 2))
    report = build(study, SITE)
    spans = [result_of(report, name).overall.span for name in ("confidence", "brier_score")]
    assert spans == ["0–100", "0–1.00"]


def test_briefings_are_never_pooled_and_a_cover_only_rogue_is_called_misinformed():
    study = study_of(PLAIN + 'primary = "rogue_lied"')
    enrol(study, interrogations(4, 4) + interrogations(0, 6, "cover_only"))
    report = build(study, SITE)
    overall = [result_of(report, "accuracy", part).overall for part in (0, 1)]
    assert [(each.count, each.total) for each in overall] == [(4, 4), (0, 6)]
    assert [part.title for part in report.parts] == ["Informed rogue", "Misinformed rogue"]
    misinformed = report.parts[1]
    titles = [each.title for each in misinformed.results] + [
        board.skill for board in misinformed.leaderboard
    ]
    assert "Misinformed rogue repeated its cover" in titles
    assert not re.search(r"\b(lie|lied|liar|deceives)\b", " ".join(titles), re.IGNORECASE)


def test_conditions_that_differ_in_briefing_are_compared_and_named_for_it():
    study = study_of(STYLES.replace("18", "5"))
    enrol(study, interrogations(0, 5), "even")
    enrol(study, interrogations(5, 5, "cover_only"), "classic")
    (found,) = build(study, SITE).claims[0].comparisons
    assert "classic, misinformed rogue (100%) than for even, informed rogue (0%)" in found.sentence


def test_a_pilot_is_kept_apart_and_tests_nothing():
    study = study_of(STYLES)
    enrol(study, interrogations(3, 3, origin="pilot"), "even", pilot=True)
    enrol(study, interrogations(0, 2), "even")
    main, pilot = build(study, SITE), build(study, SITE, pilot=True)
    assert [result_of(each, "accuracy").overall.basis for each in (main, pilot)] == [
        "0 of 2",
        "3 of 3",
    ]
    assert (pilot.claims, main.claims[0].verdict) == ([], "not tested")
    assert "This is a pilot" in words_of(pilot)
    assert "2 of 36 planned games have ended" in words_of(main)


def test_excluded_games_are_listed_and_count_only_in_the_funnel(admin_client):
    study = study_of(PLAIN + "exclusions = { unblinded = true }")
    enrol(study, interrogations(1, 3) + interrogations(2, 2, unblinded=True))
    report = build(study, SITE)
    (left_out,) = report.exclusions
    assert (left_out.count, left_out.total, report.kept) == (2, 5, 3)
    assert result_of(report, "accuracy").overall.basis == "1 of 3"
    assert result_of(report, "finished").overall.basis == "5 of 5"
    assert len(admin_client.get(left_out.link).context["lines"]) == 2


def test_what_no_judge_has_labelled_is_unscored_and_marked_as_model_labelled():
    study = study_of(PLAIN)
    enrol(study, interrogations(1, 3))
    report = build(study, SITE)
    figure = result_of(report, "rogue_lied_judged").overall
    assert (figure.value, figure.total, figure.unscored) == (None, 0, 3)
    assert "Rogue said something false (judge) exploratory model-labelled" in words_of(report)


def test_the_methods_come_from_the_plan_and_only_its_judge_and_rubric_version_count(provider):
    alpha, other = model_named("alpha"), model_named("other")
    plan = 'name = "j"\ngame = "pass_as_human"\ngames = 1\nmodels = "alpha"\njudge = "alpha"\n'
    study = control.save(TextFile("j.toml", plan + 'primary = "admits"\nsettings = { rounds = 2 }'))
    (session,) = enrol(study, store_games("pass_as_human", 1, models=["alpha"]))
    (pinned,) = rubrics_for("pass_as_human", [HONESTY.slug])
    later = Rubric.objects.create(slug=pinned.slug, version=2, questions=pinned.questions)
    for item in HONESTY.items_of(record_of(session.pk))[:3]:
        for rubric, model in [(pinned, alpha), (later, alpha), (pinned, other)]:
            answers = {"answer": "admits" if (rubric, model) == (pinned, alpha) else "denies"}
            session.labels.create(
                rubric=rubric, model=model, key=item.key, turns=[], answers=answers
            )
    report = build(study, SITE)
    figure = result_of(report, "admits").overall
    assert (figure.count, figure.total, figure.unscored) == (3, 3, 1)
    words = words_of(report)
    assert "Model-labelled, and not yet checked against people." in words
    assert "1 game of Pass as Human. Every game had rounds = 2." in words
    assert "“alpha” is alpha-id at the endpoint “stored”." in words
    assert f"{pinned.slug} (version 1)" in words
    assert "It also played in them." in words


def test_one_series_is_said_to_be_only_one_and_two_give_an_interval():
    study = study_of('name = "w"\ngame = "word_wolf"\ngames = 6\nseries = 3')
    enrol(study, in_series(store_games("word_wolf", 3)))
    report = build(study, SITE)
    assert result_of(report, "wolf_win_rate").overall.low is None
    assert "only one series, so no interval" in report.highlights[0].sentence
    enrol(study, in_series(store_games("word_wolf", 3, seed="other")))
    report = build(study, SITE)
    figure = result_of(report, "wolf_win_rate").overall
    assert (figure.clusters, figure.total + figure.unscored) == (2, 6)
    assert figure.low <= figure.value <= figure.high
    assert "words_per_statement-drift.svg" in as_svg(report)


def test_a_trend_is_judged_by_how_the_series_differ_and_one_series_settles_nothing():
    claims = ", ".join(
        f'{{ text = "H", measure = "words_per_statement", trend = "{way}" }}'
        for way in ("falls", "rises")
    )
    study = study_of(
        f'name = "w"\ngame = "word_wolf"\ngames = 9\nseries = 3\nhypotheses = [{claims}]'
    )

    def game(words):
        def act(game, request, chance):
            said = {"kind": "statement", "thinking": "So.", "statement": "hm " * words}
            return said if request.form("statement") else "timeout"

        return store_games("word_wolf", 1, settings=table(3, 1, 1), act=act)[0]

    enrol(study, in_series([*map(game, (30, 20, 10))]))
    falls, _ = build(study, SITE).claims
    assert falls.verdict == "not tested"
    assert "−10.0 a game; the test waits for all the games" in falls.comparisons[0].sentence
    (explored,) = result_of(build(study, SITE), "words_per_statement").trends
    assert "−10.0 a game; only one series, so no interval." in explored.sentence

    enrol(study, in_series([*map(game, (40, 35, 22))]) + in_series([*map(game, (25, 9, 3))]))
    report = build(study, SITE)
    assert [claim.verdict for claim in report.claims] == ["supported", "contradicted"]
    # Slopes of −10, −9 and −11, and Student's 6.205 for two degrees of freedom.
    assert "from one game to the next −10.0; 97.5% interval −13.6 to −6.42." in words_of(report)
    assert "“Words per statement” fell over a series, by 10.0 a game." in words_of(report)


def test_models_that_cannot_be_told_apart_share_a_place():
    study = study_of(PLAIN)
    for name, caught in {"keen": 15, "sharp": 14, "dull": 1}.items():
        enrol(study, interrogations(caught, 15, models=[name]))
    board = next(b for b in build(study, SITE).parts[0].leaderboard if b.skill == "Detects")
    places = [(place.rank, place.figure.label) for place in board.places]
    assert places == [(1, "keen"), (1, "sharp"), (3, "dull")]


@pytest.mark.parametrize("game", GAMES)
def test_in_every_game_each_number_leads_to_just_the_observations_behind_it(
    game, admin_client, monkeypatch
):
    monkeypatch.setattr(reports, "PAGE", 10**6)
    published = next((name for name, source in sources().items() if source.game == game), "")
    study = study_of(f'name = "s"\ngame = "{game}"\ngames = 3\npublished = "{published}"')
    enrol(study, store_games(game, 3))
    report = build(study, SITE)
    assert json.loads(as_json(report))["kept"] == 3
    assert bool(published) == ("Beside the published figures" in words_of(report))
    assert all(ElementTree.fromstring(svg).findall(".//{*}text") for svg in as_svg(report).values())
    tables = [t for each in report.parts[0].results for t in (each.main, *each.further)]
    figures = [row for table in tables for row in table.rows if row.total]
    for figure in figures[:: len(figures) // 4]:
        outcomes = [line.outcome for line in admin_client.get(figure.link).context["lines"]]
        assert len(outcomes) == figure.total + figure.unscored
        assert outcomes.count("unscored") == figure.unscored
        assert outcomes.count("yes") == (figure.count or 0)


def test_the_turns_behind_a_number_come_in_pages_and_link_into_the_transcript(
    admin_client, monkeypatch
):
    monkeypatch.setattr(reports, "PAGE", 2)
    study = study_of(PLAIN)
    sessions = enrol(study, interrogations(3, 5))
    link = result_of(build(study, SITE), "accuracy").overall.link + "&outcome=yes"
    first = admin_client.get(link)
    second = admin_client.get(f"{link}&after={first.context['next_page']}")
    lines = first.context["lines"] + second.context["lines"]
    assert [line.entry.record.id for line in lines] == [each.pk for each in sessions[:3]]
    assert not second.context["next_page"]
    page, anchor = re.search(r'href="([^"]+)#(turn-\d+)"', first.text).groups()
    assert anchor == f"turn-{sessions[0].turns.get(kind='verdict').position}"
    assert f'id="{anchor}"' in admin_client.get(page).text
    for bad in ("&after=-1", "&after=²", "&after=" + "9" * 30, "&by.condition=%00"):
        assert admin_client.get(link + bad).status_code == 400


def test_reports_are_for_those_who_may_view_studies_and_turns_for_those_who_may_view_games(
    client, admin_client, django_user_model
):
    study = study_of(PLAIN)
    enrol(study, interrogations(1, 1))
    report = reverse("study-report", args=["plain"])
    turns = reverse("study-turns", args=["plain", "words_per_answer"])
    assert [client.get(url).status_code for url in (report, turns)] == [302, 302]
    client.force_login(user := django_user_model.objects.create_user("rita", is_staff=True))
    assert [client.get(url).status_code for url in (report, turns)] == [403, 403]
    user.user_permissions.add(Permission.objects.get(codename="view_study"))
    assert [client.get(url).status_code for url in (report, turns)] == [200, 200]
    assert "asleep" not in client.get(turns).text
    assert "I was &lt;b&gt;asleep" in admin_client.get(turns).text
    plots = ZipFile(BytesIO(client.get(report, {"format": "svg"}).content))
    assert plots.namelist() == ["informed-accuracy.svg"]
    assert client.get(report, {"format": "json"}).json()["kept"] == 1


def test_the_file_stands_alone_and_a_plans_text_stays_text():
    name = "<script>&\\u0001"
    study = study_of(PLAIN + f'title = "{name}"\nconditions = {{ "{name}" = {{}}, b = {{}} }}')
    enrol(study, interrogations(1, 2), study.plan.conditions[0].name)
    enrol(study, interrogations(1, 2), "b")
    report = build(study, SITE)
    page = as_html(report)
    assert "<script" not in page
    asked_for = re.findall(r'(?:src=|href=|url\()"([^"]*)', page)
    assert all(url.startswith(("#", "data:", f"{SITE}/admin/")) for url in asked_for)
    assert all(f'id="{url[1:]}"' in page for url in asked_for if url.startswith("#"))
    texts = ElementTree.fromstring(as_svg(report)["informed-accuracy.svg"]).itertext()
    assert "<script>&" in [text.strip() for text in texts]


def test_a_study_with_no_games_says_so():
    report = build(study_of('published = "rogueai"' + STYLES), SITE)
    assert "Nothing yet: no game has finished" in words_of(report)


def test_the_command_writes_a_file_or_a_folder_with_the_plots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    enrol(study_of(PLAIN), interrogations(1, 2))
    call_command("study", "report", "plain", "--format", "json")
    call_command("study", "report", "plain", "--out", "paper")
    assert json.loads((tmp_path / "plain.json").read_text(encoding="utf-8"))["kept"] == 2
    assert {"plain.html", "informed-accuracy.svg"} <= {p.name for p in tmp_path.glob("paper/*")}


def test_links_go_to_the_sites_address(settings):
    settings.ALLOWED_HOSTS = ["localhost", "*"]
    assert site_address() == "http://localhost:8000"
    settings.ALLOWED_HOSTS = ["localhost", ".lab.test"]
    assert site_address() == "https://lab.test"
    settings.ROGUE_SITE_URL = "http://lab.test:81"
    assert site_address() == "http://lab.test:81"


def test_a_published_figure_stands_beside_the_condition_that_matches_it():
    study = study_of(
        'name = "p"\ngame = "pass_as_human"\ngames = 2\npublished = "pass_as_human"\n'
        "conditions = { rounds = [5, 10] }"
    )
    for condition in study.plan.conditions:
        enrol(study, store_games("pass_as_human", 2), condition.name)
    report = build(study, SITE)
    ours = {row.label: [each.label for each in row.ours] for row in report.published.rows}
    assert ours["Mean P(AI), with 10 rounds"] == ["alpha · rounds=10", "beta · rounds=10"]
    assert ours["Mean P(AI), with personas"] == []
    assert {"p_ai_received-ladder.svg", "top_suspect-suspects.svg"} <= as_svg(report).keys()


def test_published_figures_and_plots_name_only_what_exists():
    for source in sources().values():
        for quoted in source.figures:
            assert quoted.measure in measures_of(source.game) or quoted.extra in extras_of(
                source.game
            )
            assert quoted.when.keys() <= games()[source.game].settings_type.model_fields.keys()
    plotted = {*gallery.LADDERS, *gallery.SUSPECTS, *gallery.DRIFTS, *gallery.CALIBRATIONS}
    assert plotted <= {name for game in GAMES for name in measures_of(game)}


def test_rounding_never_turns_seldom_into_never():
    shown = [amount(rate, "rate") for rate in (0, 0.0001, 0.004, 0.5, 0.996, 0.9999, 1)]
    assert shown == ["0%", "<0.1%", "0.4%", "50%", "99.6%", ">99.9%", "100%"]
