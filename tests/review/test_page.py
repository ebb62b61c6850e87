"""The queue's page, in real Chromium, against a real `ontokeep serve`."""

import contextlib
import re
import select
import socket
import socketserver
import ssl
import subprocess
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import edge, node

pytestmark = pytest.mark.slow


def in_hand(page, name):
    expect(page.locator("main[aria-busy=false] .queue:not([aria-busy=true]) h1")).to_have_text(name)


def test_from_an_open_item_to_a_changed_graph_and_back_by_undo(local, served, page, advise):
    advise(local, local.item("relation"), "reject")
    before, notice = (local.groups(), local.facts(), local.waiting()), page.locator("#notice")
    with served() as url:
        page.goto(f"{url}#queue")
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
        expect(page.locator(".sides h2")).to_have_count(2)
        assert "Gadget" not in local.types()

        page.goto(f"{url}#queue/{gadget}")
        expect(page.locator(".page .card")).to_contain_text(f"tester decided {gadget}")


def test_a_button_decides_what_it_says_and_only_what_was_seen(local, served, page):
    cargo, fishing = (local.item("type", name) for name in ("CargoVessel", "FishingVessel"))
    page.clock.set_fixed_time("2030-01-01")  # so that the second click is a quick one on any machine
    with served() as url:
        page.goto(f"{url}#queue/{cargo}")
        page.get_by_label("Tick CargoVessel").check()
        page.get_by_role("button", name="FishingVessel").click()
        open_before = {item["id"] for item in local.review_items()}
        page.get_by_role("button", name="Reject this one").click()
        in_hand(page, re.compile("^(?!FishingVessel)"))
        page.get_by_role("button", name="Reject this one").dispatch_event("click", {"detail": 1})
        page.keyboard.type("/Norvik\n")
        expect(page.locator("h1")).to_have_text("Norvik")
        page.keyboard.type("turkey")
        expect(page.get_by_text("Nothing found.")).to_be_visible()
        assert open_before - {item["id"] for item in local.review_items()} == {fishing}


def test_ticks_and_a_reason_outlive_another_reviewers_answer(local, served, page):
    local.feed(node("Havsula", "SailingVessel"))
    with served() as url:
        page.goto(f"{url}#queue/{local.item('type', 'CargoVessel')}")
        in_hand(page, "CargoVessel")
        page.keyboard.type("gwour fleet\n")
        expect(page.locator(".effect li")).to_have_count(3)
        local.reject(local.item("type", "SailingVessel"))
        page.get_by_role("button", name="Accept the 3 ticked").click()
        expect(page.get_by_role("button", name="Accept the 2 ticked")).to_be_visible()
        expect(page.get_by_label("Why")).to_have_value("our fleet")


def test_a_lost_reply_is_not_taken_for_a_lost_answer_and_a_busy_store_is_tried_again(local, served, page):
    def lose_the_reply(route):
        if route.request.post_data_json.get("dry_run"):
            return route.continue_()
        route.fetch()
        return route.abort()

    with served(ONTOKEEP_BUSY_SECONDS="0") as url:
        with local._store.write():
            page.goto(f"{url}#queue/{local.item('type', 'Gadget')}")
            expect(page.locator(".effect")).to_contain_text("busy")
        expect(page.locator(".effect")).to_contain_text("promote type Gadget")
        page.route("**/answers", lose_the_reply)
        page.keyboard.press("a")
        expect(page.locator("#notice")).to_contain_text("the answer stands")
        assert "Gadget" in local.types()
        page.unroute_all(behavior="ignoreErrors")


def test_a_merge_that_an_earlier_answer_forbids_can_be_made_anyway(local, served, page):
    first, second = (item["id"] for item in local.review_items() if item["kind"] == "merge")
    local.accept(first)
    with served() as url:
        page.goto(f"{url}#queue/{second}")
        expect(page.locator(".effect")).to_contain_text("stays open")
        page.get_by_role("button", name="Merge anyway").click()
        page.get_by_role("dialog").get_by_role("button", name="Merge anyway").click()
        expect(page.locator("#notice")).to_contain_text("1 entity merged away")
    assert ["Brandt", "Ida Brandt", "Olaf Brandt"] in local.groups()
    assert second not in {item["id"] for item in local.review_items()}


def test_advice_is_followed_on_each_database(queued, place, served, page, advise):
    advise(queued, gadget := queued.item("type", "Gadget"), "accept", "Product")
    with served(store=place) as url:
        page.goto(f"{url}#queue/{gadget}")
        page.get_by_role("button", name="Follow advice").click()
        expect(page.locator("#notice")).to_contain_text("Gadget under Product")
        page.keyboard.type("/sprock\n")
        expect(page).to_have_title("Sprocket · Ontokeep")
        page.get_by_role("link", name="Gadget").click()
        expect(page.locator("tbody a[href^='#entity']")).to_have_text(["Sprocket", "Flange", "Grommet"])
        for name, shown in (
            ("Overview", "entities"),
            ("Ontology", "Gadget"),
            ("Quarantine", "Vessel"),
            ("Runs", "Run 2"),
        ):
            page.get_by_role("link", name=name, exact=True).click()
            expect(page).to_have_title(f"{name} · Ontokeep")
            expect(page.locator("main")).to_contain_text(shown)


@contextlib.contextmanager
def behind_tls(url, folder):
    """A proxy that ends TLS and passes every byte on, the Host too."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    made = ["-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", "req", *made], check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            address = ("127.0.0.1", urlsplit(url).port)
            with (
                contextlib.suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(address) as inner,
            ):
                other = {outer: inner, inner: outer}
                while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{proxy.server_address[1]}/"
        proxy.shutdown()


def test_behind_tls_and_a_token_an_entity_is_split_and_text_stays_text(local, served, page, tmp_path):
    markup, token = "<b>Skerry</b> <img src=x>", "a-made-up-token-for-tests"
    local.feed(
        node("NORVIK LTD", "Company", "press"),
        node(markup, "Person", "press"),
        edge(markup, "WORKS_AT", "NORVIK LTD", "press", valid_from="2020", valid_to="2023-06", context=markup),
    )
    with served(ONTOKEEP_TOKEN=token) as plain, behind_tls(plain, tmp_path) as url:
        page.goto(url)
        page.get_by_label("Token", exact=True).fill("a-wrong-token")
        page.keyboard.press("Enter")
        expect(page.get_by_text("That token is wrong.")).to_be_visible()
        page.keyboard.type(f"{token}\n")
        expect(page.locator("h1")).to_have_text("Overview")
        page.keyboard.type("/Norvik\n")
        fact = page.locator("tr", has_text="WORKS_AT")
        expect(fact).to_contain_text(f"{markup} → WORKS_AT{markup}from 2020 until 2023-06")
        expect(fact.locator("b, img")).to_have_count(0)

        page.get_by_role("button", name="Split…").click()
        page.get_by_role("checkbox", name="NORVIK LTD").check()
        page.get_by_role("dialog").get_by_role("button", name="Split").dblclick()
        expect(page.locator("#notice")).to_contain_text("split NORVIK LTD from Norvik")
        assert ["NORVIK LTD"] in local.groups()
        page.locator("#notice").get_by_role("button", name="Undo").click()
        expect(page.locator("#notice")).to_contain_text("1 entity merged away")
        assert ["NORVIK LTD", "Norvik"] in local.groups()
