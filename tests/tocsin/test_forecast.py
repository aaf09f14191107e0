import io

import polars as pl
import pytest

from detectors.errors import InputError
from tests.batch.forecast.invented import campaigns, swelling_ties
from tests.tocsin.running import in_process

GTD_NAMES = {
    "year": "iyear",
    "month": "imonth",
    "day": "iday",
    "group": "gname",
    "country": "country_txt",
    "target_type": "targtype1_txt",
    "weapon_type": "weaptype1_txt",
}


def save(rows, path):
    pl.DataFrame(rows).rename(GTD_NAMES, strict=False).with_row_index("eventid", 1).write_csv(path)
    return path


def run(*words):
    result = in_process(*words)
    return pl.read_csv(io.StringIO(result.stdout)), result.stderr


@pytest.fixture
def events(tmp_path):
    return save(campaigns(), tmp_path / "events.csv")


@pytest.fixture
def ties(tmp_path):
    swelling_ties()[0].write_csv(tmp_path / "Ring.csv")
    return tmp_path / "Ring.csv"


@pytest.fixture
def attacks(tmp_path):
    return save(swelling_ties()[1], tmp_path / "attacks.csv")


def test_forecast_lists_four_quarters_and_its_accuracy(events):
    table, said = run("forecast", events)
    assert table.columns == ["group", "quarter", "risk", "level"]
    assert table.select("group", "quarter", "level").row(0) == ("Steady", "2012Q1", "high")
    assert table.height == 7 * 4
    assert "Brier score" in said


def test_until_gives_what_a_shorter_file_gives(events, tmp_path):
    shorter = save(campaigns(last=2008), tmp_path / "shorter.csv")
    assert run("forecast", events, "--until", 2008)[0].equals(run("forecast", shorter)[0])


def test_the_papers_method_from_events(events):
    table, _ = run("forecast", events, "--method", "paper", "--runs", 5)
    assert table.filter(group="Spring")["level"].to_list() == ["low", "high", "low", "low"]
    assert table["agreement"].is_between(0, 1).all()


@pytest.mark.parametrize("method", ["default", "paper"])
def test_forecast_from_ties(attacks, ties, method):
    table, _ = run("forecast", attacks, "--ties", ties, "--method", method, "--runs", 5)
    assert table.sort("risk").select("group", "quarter").row(-1) == ("Ring", "2012Q4")


def test_ties_alone_give_the_networks_forecast(ties):
    table, _ = run("forecast", "--ties", ties, "--runs", 5)
    nodes = table.filter(measure="node count")
    assert nodes["predicted"].to_list() == pytest.approx([3, 3, 3, 8], abs=0.5)
    assert nodes["spearman"].is_null().all()


def test_plot_draws_the_figures_whatever_the_name(tmp_path):
    rows = [row | {"group": r"$\Spring$"} for row in campaigns() if row["group"] == "Spring"]
    run("forecast", save(rows, tmp_path / "one.csv"), "--plot", tmp_path / "out", "--runs", 5)
    drawn = {path.stem: path.read_bytes()[:4] for path in (tmp_path / "out").iterdir()}
    names = ("measures", "wavelet", "periods", "wnn", "risk")
    assert drawn == {f"forecast-{name}": b"\x89PNG" for name in names}


def test_evaluate_sets_the_methods_side_by_side(attacks, ties):
    table, _ = run("evaluate", "forecast", attacks, "--ties", ties, "--years", 2, "--runs", 3)
    brier = dict(table.filter(table="risk").select("method", "brier").iter_rows())
    assert brier["paper"] < brier["default"] < brier["two-year rate"]
    errors = dict(table.filter(measure="node count").select("method", "mae").iter_rows())
    assert list(errors) == ["WNN", "ARIMA", "SVR", "MLP", "last value"]
    assert errors["WNN"] < errors["last value"]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        (["forecast"], ["--group", "Nobody"], "Some that are: Steady"),
        (["forecast"], ["--until", "soon"], "not a period"),
        (["forecast"], ["--until", "2001"], "needs 12 quarters"),
        (["forecast"], ["--until", "2002", "--method", "paper"], "needs 16 quarters"),
        (["evaluate", "forecast"], ["--until", "2003"], "years of history"),
    ],
)
def test_plain_messages(events, before, after, cause):
    with pytest.raises(InputError, match=cause):
        run(*before, events, *after)


def test_no_file_gets_a_message():
    with pytest.raises(InputError, match="Give a file"):
        run("forecast")
