"""Takes lessons on a screen with no browser, keeping the clock as web/page/lessons.js does."""

from simulator.ui.screen import Screen


class Learner:
    def __init__(self):
        self.screen = Screen()
        self.session = self.screen.session
        self.reports = []

    @property
    def visit(self):
        return self.session.lesson

    def do(self, name, /, **arguments):
        self.send({"do": name} | arguments)

    def send(self, command):
        """Obey, then let any run, job or demonstration finish."""
        while True:
            self.session.set({"view.speed": "max"})
            self.screen.obey(command)
            while self.session.work(0.05) is not None:
                assert self.session.state.progress.steps < 100_000, "Play does not stop."
            self.screen.frame()
            effects, self.screen.context.effects = self.screen.context.effects, []
            self.reports += [effect for effect in effects if effect["kind"] == "lesson"]
            if not any(effect["kind"] == "lesson-wait" for effect in effects):
                return
            command = {"do": "lesson_go_on"}

    def regions(self):
        frame = self.screen.frame()
        self.screen.draw(frame)
        return self.screen.regions(frame)
