"""The page, in real Chromium, against a real `ontokeep serve`."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import edge, node

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if executable is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    """No script may fail, break the content policy or ask another host."""
    faults, page = [], browser.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda m: m.type == "error" and "status of 4" not in m.text and faults.append(m.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    assert [fault for fault in faults if "ERR_CONNECTION" not in fault and "ERR_EMPTY" not in fault] == []


def in_hand(page, name):
    expect(page.locator("main[aria-busy=false] .queue:not([aria-busy=true]) h1")).to_have_text(name)


def test_from_an_open_item_to_a_changed_graph_and_back_by_undo(local, served, page, advise):
    advise(local, local.item("relation"), "reject")
    before, notice = (local.groups(), local.facts(), local.waiting()), page.locator("#notice")
    with served() as url:
        page.goto(url)
        page.get_by_label("Reviewer").fill("Åsa")
        page.keyboard.press("Enter")
        in_hand(page, "CargoVessel")
        expect(page.locator("blockquote").first).to_contain_text("Lomvi carries ore.")
        page.keyboard.type("pProduct\nwwe build them\n")
        expect(page.locator(".effect")).to_contain_text("CargoVessel under Product 3 records leave the quarantine")
        assert (local.groups(), local.facts(), local.waiting()) == before

        page.keyboard.press("a")
        in_hand(page, "FishingVessel")
        assert [fact[:3] for fact in local.facts()] == [("Ida Brandt", "RELATED_TO", "Lomvi")]
        (made,) = local.explain("CargoVessel")[0]["decisions"]
        assert (made["actor"], made["reason"]) == ("Åsa", "we build them")
        page.keyboard.press("u")
        in_hand(page, "CargoVessel")
        assert (local.groups(), local.facts(), local.waiting()) == before

        page.keyboard.type("glProject\na")
        in_hand(page, "FOUNDED")
        assert local.types()["Project"].aliases == ("CargoVessel", "FishingVessel")
        expect(page.locator(".advice")).to_have_text("owl advises: reject. it seems so")
        page.keyboard.press("f")
        expect(notice).to_contain_text("reject relation FOUNDED")

        gadget = local.item("type", "Gadget")
        page.get_by_role("link", name="Quarantine").click()
        page.get_by_role("link", name=f"Review {gadget}").click()
        in_hand(page, "Gadget")
        local.reject(gadget, reason="noise")
        page.keyboard.press("a")
        expect(notice).to_contain_text(f"tester decided {gadget}")
        expect(page.locator(".sides h3")).to_have_count(2)
        assert "Gadget" not in local.types()

        page.get_by_role("link", name="Taxonomy").click()
        expect(page.locator(".type", has_text="Project").locator(".count")).to_have_text("3")
        page.get_by_role("link", name="Runs").click()
        page.get_by_role("button", name="Undo this run").click()
        expect(notice).to_contain_text("undo reject type Gadget")
        assert local.item("type", "Gadget") == gadget


def test_behind_a_token_an_entity_is_split_and_text_stays_text(local, served, page):
    markup, token = "<b>Skerry</b> <img src=x>", "a-made-up-token-for-tests"
    local.feed(
        node("NORVIK LTD", "Company", "press"),
        node(markup, "Person", "press"),
        edge(markup, "WORKS_AT", "NORVIK LTD", "press", valid_from="2020", valid_to="2023-06", context=markup),
    )
    with served(ONTOKEEP_TOKEN=token) as url:
        page.goto(url)
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        in_hand(page, "CargoVessel")
        page.keyboard.type("/Norvik\n")
        fact = page.locator("tr", has_text="WORKS_AT")
        expect(fact).to_contain_text(f"{markup}{markup}from 2020 until 2023-06")
        expect(fact.locator("b, img")).to_have_count(0)
        assert ["NORVIK LTD", "Norvik"] in local.groups()

        page.get_by_label("NORVIK LTD").check()
        page.get_by_role("button", name="Split off").click()
        expect(page.locator("#notice")).to_contain_text("split NORVIK LTD from Norvik")
        assert ["NORVIK LTD"] in local.groups()
        page.keyboard.press("u")
        expect(page.locator("#notice")).to_contain_text("1 entity merged away")
        assert ["NORVIK LTD", "Norvik"] in local.groups()
