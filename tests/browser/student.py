"""Uses the page as a student does: with the mouse, by the names that are on screen."""

from contextlib import contextmanager

# A command that changes nothing is answered only after all those before it.
SETTLED = """async () => {
    await perceptronLab.send({do: "look", sizes: {}, ...(await import("lab/look.js")).look()});
    return perceptronLab.state();
}"""


class Student:
    def __init__(self, page):
        self.page = self.within = page

    def state(self):
        """The state once everything done so far is on screen."""
        return self.page.evaluate(SETTLED)

    def load(self, scenario):
        self.page.evaluate("scenario => perceptronLab.load(scenario)", {"format": 1} | scenario)

    def press(self, name, times=1):
        """A button, by its name or by the title that its name begins with."""
        buttons = self.page.get_by_role("button", name=name, exact=True)
        titled = self.page.locator("button:visible", has=self.page.get_by_text(name, exact=True))
        for _ in range(times):
            buttons.or_(titled).click()
        return self.state()

    def choose(self, name):
        """A radio button: a tool, a class, a tab, or one value of a setting."""
        self.within.get_by_role("radio", name=name, exact=True).first.click()
        return self.state()

    def select(self, name, label):
        self.page.get_by_role("combobox", name=name, exact=True).first.select_option(label=label)
        return self.state()

    def type(self, name, value):
        box = self.page.get_by_role("textbox", name=name, exact=True).first
        box.fill(str(value))
        box.press("Enter")
        return self.state()

    @contextmanager
    def more_settings(self):
        """Choices are made there, even if a tab has the same name."""
        self.press("More settings")
        self.within = self.page.locator("#drawer")
        yield
        self.within = self.page
        self.press("Close settings")

    def open_trials(self):
        self.press("Compare")
        self.press("Trials")

    def preset(self, label):
        self.press("Data")
        return self.press(label)

    def play_until(self, condition, timeout=60):
        """Play until a JavaScript condition on `state` holds, then pause."""
        self.press("Play")
        self.wait_until(condition, timeout)
        self.page.evaluate("perceptronLab.send({do: 'pause'})")
        return self.state()

    def wait_until(self, condition, timeout=60):
        check = f"() => {{ const state = perceptronLab.state(); return {condition}; }}"
        self.page.wait_for_function(check, timeout=1000 * timeout)

    def spot(self, u, v, plot="main"):
        """Where a place on a plot is on screen; (0, 0) is its bottom left, (1, 1) its top right."""
        box = self.page.locator(f'[data-plot="{plot}"]').bounding_box()
        return box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"]

    def click(self, u, v, plot="main", **options):
        self.page.mouse.click(*self.spot(u, v, plot), **options)

    def drag(self, start, end, plot="main", steps=6):
        mouse = self.page.mouse
        mouse.move(*self.spot(*start, plot))
        mouse.down()
        mouse.move(*self.spot(*end, plot), steps=steps)
        mouse.up()
        return self.state()

    def reads(self, region):
        """The text of a region, such as `sentence` or `working`."""
        self.state()
        return self.page.locator(f"#{region}").inner_text().replace("\u00a0", " ")
