"""Drives running copies of TensorFlow Playground and ConvNetJS, given their addresses."""

from collections.abc import Sequence

from playwright.sync_api import Browser, Page

from benchmarks.stage import visit

_PLAY = """async (seconds) => {
    const epoch = () => Number(document.getElementById("iter-number").textContent.replace(",", ""));
    const wait = (time) => new Promise((done) => setTimeout(done, 1000 * time));
    document.getElementById("play-pause-button").click();
    await wait(1);
    const [first, began] = [epoch(), performance.now()];
    await wait(seconds);
    const speed = (1000 * (epoch() - first)) / (performance.now() - began);
    document.getElementById("play-pause-button").click();
    return speed;
}"""
_UNTIL_LEARNED = """async (limit) => {
    const began = performance.now(), seconds = () => (performance.now() - began) / 1000;
    document.getElementById("play-pause-button").click();
    while (Number(document.getElementById("loss-train").textContent) >= 0.05 && seconds() < limit)
        await new Promise(requestAnimationFrame);
    return seconds();
}"""
# Each gives a function that trains on one point, through the library's public interface.
_LEARNERS = {
    "playground": """(hidden, batch) => {
        const tanh = nn.Activations.TANH;
        const network = nn.buildNetwork([2, ...hidden, 1], tanh, tanh, null, ["x", "y"]);
        return (point, label, row) => {
            nn.forwardProp(network, point);
            nn.backProp(network, label, nn.Errors.SQUARE);
            if ((row + 1) % batch === 0) nn.updateWeights(network, 0.03, 0);
        };
    }""",
    "convnetjs": """(hidden, batch) => {
        const network = new convnetjs.Net(), input = new convnetjs.Vol(1, 1, 2);
        network.makeLayers([
            {type: "input", out_sx: 1, out_sy: 1, out_depth: 2},
            ...hidden.map((size) => ({type: "fc", num_neurons: size, activation: "tanh"})),
            {type: "regression", num_neurons: 1},
        ]);
        const options = {learning_rate: 0.03, momentum: 0, batch_size: batch};
        const trainer = new convnetjs.SGDTrainer(network, options);
        return (point, label) => {
            [input.w[0], input.w[1]] = point;
            trainer.train(input, [label]);
        };
    }""",
}
_LOOP = """([learner, hidden, batch]) => {
    const learn = eval(learner)(hidden, batch), place = () => 6 * Math.random() - 3;
    const points = Array.from({length: 250}, () => [place(), place()]);
    const labels = points.map(([x, y]) => (x * x + y * y < 5 ? 1 : -1));
    return Math.max(...[0, 1, 2].map(() => {
        const began = performance.now();
        let epochs = 0;
        for (; performance.now() - began < 400; epochs++)
            for (let row = 0; row < 250; row++) learn(points[row], labels[row], row);
        return (1000 * epochs) / (performance.now() - began);
    }));
}"""


def playground_address(url: str, hidden: Sequence[int], **settings: object) -> str:
    """Playground's own defaults are tanh, and 250 training and 250 test points."""
    options = {"networkShape": ",".join(map(str, hidden))} | settings
    return url + "#" + "&".join(f"{name}={value}" for name, value in options.items())


def playground_epochs(page: Page, seconds: float) -> float:
    """Epochs a second, which is also its frames a second."""
    return float(page.evaluate(_PLAY, seconds))


def playground_seconds_to_learn(page: Page, limit: float) -> float:
    return float(page.evaluate(_UNTIL_LEARNED, limit))


def loop_epochs(
    browser: Browser, peer: str, script: str, hidden: Sequence[int], batch: int
) -> float:
    """Epochs a second with nothing drawn. `script` is the address of the peer's library."""
    with visit(browser, script.rpartition("/")[0] + "/?", ours=False) as page:
        page.add_script_tag(url=script)
        return float(page.evaluate(_LOOP, [_LEARNERS[peer], list(hidden), batch]))
