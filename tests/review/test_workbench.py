"""Each of a reviewer's jobs on the page, by mouse and by keyboard, and what axe says of every page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.core.test_master_data import close
from tests.support import edge, made_up, node, recurring
from tests.targets import extractors
from tests.targets.test_cleaning import FIRST, SECOND

pytestmark = pytest.mark.slow


@pytest.fixture
def store(local):
    """With a hub, a promoted type, rival values, a master, and a folder that was planned for cleaning."""
    staff = [made_up(f"worker{number}") for number in range(20)]
    local.feed(
        node("Halden Glass", "Company", "a", properties={"founded": 1901}, context="It blows bottles by the fjord."),
        node("Halden Glass", "Company", "b", properties={"founded": 1910}),
        node("Glassworks", ["Company", "Charity"], "c"),
        *(node(name, "Person", "a") for name in staff),
        *(edge(name, "WORKS_AT", "Halden Glass", "a") for name in staff),
        edge(staff[0], "ADVISES", "Halden Glass", "a"),
        *recurring("Kiln"),
    )
    local.feed(node("Norvik", "Company", "crm", properties={"founded": 1950}), master=True)
    local.feed(node("Norvik", "Company", "press", properties={"founded": 1955}))
    return local


@pytest.fixture(params=["mouse", "keyboard"])
def press(request, page):
    def by_keyboard(control):
        expect(control).to_be_enabled()
        assert control.evaluate("control => control.tabIndex") >= 0
        control.press("Enter")

    def press(name, role="button", within=page):
        loaded(page)
        control = within.get_by_role(role, name=name, exact=True).first
        return control.click() if request.param == "mouse" else by_keyboard(control)

    return press


def loaded(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def opened(page, title):
    """Pages have controls of the same name, so nothing is pressed before the right one has come."""
    expect(page).to_have_title(f"{title} · Ontokeep")
    loaded(page)


def confirmed(page, press, verb, preview):
    """The dialog shows what would happen, and then does it."""
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".effect")).to_contain_text(preview)
    press(verb, within=dialog)
    expect(page.locator("#notice")).to_contain_text(preview)
    expect(page.locator("dialog[open], [aria-busy=true]")).to_have_count(0)


def test_an_entity_is_found_judged_and_corrected(store, served, page, press):
    with served() as url:
        page.goto(url)
        for text, hit in (("alden gl", "Halden Glass"), ("bottles", "Halden Glass"), ("lomv", "Lomviwaiting")):
            page.get_by_role("combobox").fill(text)
            expect(page.get_by_role("option").first).to_contain_text(hit)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("It waits: the ontology has no type 'CargoVessel'")

        page.goto(f"{url}#entity/Halden Glass")
        opened(page, "Halden Glass")
        expect(page.get_by_text("1 to 15 of 21")).to_be_visible()
        press("Next")
        expect(page.get_by_text("16 to 21 of 21")).to_be_visible()
        page.get_by_label("Relation").select_option("ADVISES")
        expect(page.locator("td code")).to_have_text(["ADVISES"])
        expect(page.locator(".drawing a")).to_have_count(14)

        other = 1901 + 1910 - store.entity("Halden Glass")["properties"]["founded"]
        press("Choose")
        confirmed(page, press, "Choose", str(other))
        press("Merge…")
        page.get_by_role("combobox", name="The other entity").fill("works")
        page.keyboard.press("Enter")
        confirmed(page, press, "Merge", "Glassworks")
        press("Retype…")
        page.get_by_label("New type").fill("Project")
        confirmed(page, press, "Retype", "Project")
    found = store.entity("Glassworks")
    assert (found["type"], sorted(found["spellings"])) == ("Project", ["Glassworks", "Halden Glass"])


def test_the_ontology_is_shaped_and_what_waits_is_freed(store, served, page, press):
    with served() as url:
        page.goto(f"{url}#taxonomy")
        expect(page.locator(".type", has_text="Organization").locator(".count")).to_have_text("3")
        press("Kiln", "link")
        expect(page.locator("main")).to_contain_text("6 things from 2 sources")
        for verb, label, to in (
            ("Move", "New parent", "Project"),
            ("Rename", "New name", "Oven"),
            ("Alias", "Other name", "Furnace"),
        ):
            press(f"{verb}…")
            page.get_by_label(label, exact=True).fill(to)
            confirmed(page, press, verb, to)
        assert (store.types()["Oven"].parents, "Furnace" in store.types()["Oven"].aliases) == (("Project",), True)
        page.goto(f"{url}#element/ADVISES")
        opened(page, "ADVISES")
        press("Merge…")
        page.get_by_label("Into", exact=True).fill("WORKS_AT")
        confirmed(page, press, "Merge", "WORKS_AT")

        press("Quarantine", "link")
        opened(page, "Quarantine")
        press("It means…", within=page.locator("section", has_text="no type 'Gadget'"))
        page.get_by_label("Known type").fill("Product")
        confirmed(page, press, "It means", "3 records leave the quarantine")
        press("Add…", within=page.locator("section", has_text="no type 'CargoVessel'"))
        confirmed(page, press, "Add", "promote type CargoVessel")
    assert [store.entity(name)["type"] for name in ("Flange", "Lomvi")] == ["Product", "CargoVessel"]


def test_while_a_page_loads_the_one_before_cannot_be_acted_on(store, served, page):
    merge = page.get_by_role("button", name="Merge…")
    with served() as url:
        page.goto(f"{url}#element/Kiln")
        merge.click()
        expect(page.get_by_role("dialog")).to_contain_text("Merge Kiln")
        page.route("**/element?name=ADVISES", lambda never_answered: None)
        page.goto(f"{url}#element/ADVISES")
        expect(page.locator("main")).to_have_text("Loading…")
        expect(page.get_by_role("dialog")).to_have_count(0)

        page.goto(f"{url}#element/Kiln")
        page.get_by_role("button", name="Alias…").click()
        page.get_by_label("Other name", exact=True).fill("Furnace")
        page.route("**/element?name=Kiln", lambda never_answered: None)
        page.get_by_role("dialog").get_by_role("button", name="Alias").click()
        expect(page.locator("main")).to_have_attribute("aria-busy", "true")
        page.locator("button", has_text="Merge…").click(force=True)
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_conflict_is_settled_and_runs_are_read_and_undone(store, served, page, press):
    tool = extractors.LightRag(store.folder / "graph")
    tool.add(FIRST)
    tool.add(SECOND)
    store.clean(tool.place, confirm=lambda plan: False)
    with served() as url:
        page.goto(url)
        press("Show the plan")
        expect(page.locator("main")).to_contain_text("Norvik Ltd. → Norvik Limited")
        press("Check the whole store")
        expect(page.locator("main")).to_contain_text("contradicted-master")
        page.goto(f"{url}#queue/{store.item('conflict')}")
        expect(page.locator(".sides h2")).to_have_text(["1950", "1955"])
        press("Accept this one")
        expect(page.locator("#notice")).to_contain_text("founded = 1955")

        press("Runs", "link")
        opened(page, "Runs")
        press(last := f"Run {store.status()['run']}", "link")
        opened(page, last)
        press("Undo this run")
        confirmed(page, press, "Undo this run", "undo")
        expect(page.locator(".heading")).to_contain_text("undone in run")
        assert store.entity("Norvik")["properties"]["founded"] == 1950

        page.goto(f"{url}#run/3")
        opened(page, "Run 3")
        page.get_by_label("Kind of decision").select_option("promote")
        loaded(page)
        page.locator("summary", has_text="Kiln").click()
        expect(page.locator("td details[open]")).to_contain_text("things: 6")
        press("Undo", within=page.locator("tr", has_text="Kiln"))
        confirmed(page, press, "Undo", "Kiln")
    assert "Kiln" not in store.types()


def test_a_mention_that_a_closed_type_keeps_out_is_linked(store, served, page, press):
    close(store, "Company")
    store.feed(node("Norvik Shipping", "Company", "news"))
    with served() as url:
        page.goto(f"{url}#queue/{store.item('link')}")
        expect(page.locator(".sides .card")).to_contain_text(["Norvik Shipping in news", "founded: 1950"])
        press("Accept this one")
        expect(page.locator("#notice")).to_contain_text("link Norvik Shipping = Norvik")
    assert store.entity("Norvik Shipping")["name"] == "Norvik"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_every_page_is_accessible_and_fits(store, served, page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    pages = (
        "overview",
        "queue",
        "taxonomy",
        "element/WORKS_AT",
        "quarantine",
        "runs",
        "run/3",
        "record/x3",
        "entity/Halden Glass",
    )
    with served() as url:
        for name in (*pages, "dialog"):
            if name == "dialog":
                page.get_by_role("button", name="Merge…").click()
            else:
                page.goto("about:blank")
                page.goto(f"{url}#{name}")
            expect(page.locator("main h1")).to_be_visible()
            loaded(page)
            assert (name, [fault["id"] for fault in Axe().run(page).response["violations"]]) == (name, [])
            assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")
            assert "`" not in page.locator("main").inner_text()
