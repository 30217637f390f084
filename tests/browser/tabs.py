"""One student's browser, with real tabs, reloads and storage."""

from playwright.sync_api import expect

from tests.browser.conftest import READY
from tests.browser.student import Student

GUARDED = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
# Runs `act` on the stores of My work, behind the page's back.
IN_DATABASE = """async (argument) => {{
    const database = await (await import("idb")).openDB(`perceptron-lab:${{location.pathname}}`);
    try {{ return await ({act})(database, argument); }} finally {{ database.close(); }}
}}"""


class Tab(Student):
    @classmethod
    def open(cls, context, url):
        tab = cls(context.new_page())
        tab.page.goto(url)
        tab.page.evaluate(READY)
        return tab

    def moment(self):
        state = self.state()
        return {key: state[key] for key in ("chapter", "points", "steps", "weights")}

    def is_guarded(self):
        return self.page.evaluate(GUARDED)

    def wait_until_stored(self):
        """Until the page would let the student leave without a question."""
        self.state()
        self.page.wait_for_function(f"!({GUARDED})", polling=20)

    def reload(self):
        self.wait_until_stored()
        self.page.reload()
        self.page.evaluate(READY)

    def close(self):
        self.wait_until_stored()
        self.page.close()

    def in_database(self, act, argument=None):
        return self.page.evaluate(IN_DATABASE.format(act=act), argument)

    def my_work(self, count):
        """Open the dialog, which must list this many entries, and give them."""
        self.wait_until_stored()
        self.press("My work")
        rows = self.page.get_by_role("dialog", name="My work").get_by_role("listitem")
        expect(rows).to_have_count(count)
        return rows

    def open_entry(self, row):
        row.get_by_role("button", name="Open").click()
        expect(self.page.locator("#my-work")).to_be_hidden()
        return self.moment()

    def all_work(self, count):
        """The moment of each entry, the latest first. The last stays open."""
        return [self.open_entry(self.my_work(count).nth(n)) for n in range(count)]
