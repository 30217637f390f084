"""The Sound dialog; listening to the filter, and saving what it has cleaned."""

from base64 import b64encode
from collections.abc import Iterator
from pathlib import PurePath

from simulator.core.arrays import Array
from simulator.core.data.dataset import MOST_ROWS
from simulator.core.errors import InputError
from simulator.core.filter.mixing import ADDED
from simulator.core.filter.recordings import LONGEST, Recording
from simulator.core.filter.signals import OWN, RANDOM, TUNE, Filter, Sound
from simulator.core.work import within
from simulator.exports.sound import SLOWEST_RATE, samples_csv, wav_to_hear, wav_to_keep
from simulator.scenario.points import LONGEST_NAME
from simulator.session.cleaning import cleaned, sound_of, take_recording
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.tables.wav import LARGEST_WAV, read_wav
from simulator.ui import controls
from simulator.ui.commands import obeys
from simulator.ui.feature import Feature
from simulator.ui.html import Content, command, tag
from simulator.ui.numbers import number
from simulator.ui.views.data_parts import file_button

_ABOUT = {
    RANDOM: "Short signals drawn at random, for which theory knows the best taps.",
    TUNE: "Six seconds of a synthetic tune, with noise added for the filter to take out.",
}
_REFERENCES = {
    ADDED: "Noise is added to your signal, and the filter is given that noise as x.",
    "second": "The first channel is cleaned of whatever the second can predict.",
    "first": "The second channel is cleaned of whatever the first can predict.",
}
_LIMITS = (
    f"A WAV file of up to {LARGEST_WAV // 10**6} MB and {LONGEST:,} samples, "
    "or a table with a row for each sample."
)
_STOPPED = "An earlier request for the cleaned sound was stopped before it had finished."


class SoundDialog(Feature):
    name, title = "sound", "Sound"
    shows_own_table = True

    def dialog(self, frame: Frame) -> Content:
        settings: Filter = frame.options["filter"]
        own = settings.recording if settings.signal == OWN else None
        offered = [RANDOM, TUNE, *[OWN] * (settings.recording is not None)]
        stereo = own is not None and len(own.channels) > 1
        done = controls.button("Done", command("open"), style="primary end")
        return tag(
            "div.sound",
            tag(
                "div.fields",
                controls.choices(frame, "filter.signal", offered),
                controls.choices(frame, "filter.reference") if stereo else None,
            ),
            tag(
                "p",
                f"{_described(own)} {_REFERENCES[settings.reference]}"
                if own
                else _ABOUT[settings.signal],
            ),
            tag(
                "div.drop-zone",
                tag("p", "Drop your own signal anywhere on the page"),
                file_button("Choose a file…"),
                tag("p.note", _LIMITS),
            ),
            tag("div.row", done),
        )

    @obeys("read_sound")
    def do_read_sound(self, name: str, content: bytes) -> None:
        recording = read_wav(content, name[:LONGEST_NAME])
        take_recording(self.session, recording)
        if len(recording.channels) > 1:  # There is a reference to choose.
            self.context.dialog, self.context.notice = self.name, ""
        else:
            self.context.dialog = ""
            self.context.notice = f"{_described(recording)} {_REFERENCES[ADDED]}"

    @obeys("listen")
    def do_listen(self, to: str) -> None:
        sound = sound_of(self.session)
        if to == "before":
            self._play(sound, sound.mixture.d, "Before")
            return

        def work() -> Iterator[float]:
            errors = yield from cleaned(self.session)
            self._play(sound, errors, "After", _gain_in_words(sound, errors))

        self._start(work())

    @obeys("clean")
    def do_clean(self) -> None:
        """What a lesson does in place of listening, which only the student may ask for."""
        sound_of(self.session)
        self._start(cleaned(self.session))

    @obeys("save_sound")
    def do_save_sound(self) -> None:
        sound = sound_of(self.session)

        def work() -> Iterator[float]:
            content = wav_to_keep(sound, (yield from cleaned(self.session)))
            packed = b64encode(content).decode()
            self.context.tell_page("download", name=f"{_stem(sound)}.wav", base64=packed)

        self._start(work())

    @obeys("save_samples")
    def do_save_samples(self) -> None:
        sound = sound_of(self.session)
        if len(sound) > MOST_ROWS:
            raise InputError(f"A table has at most {MOST_ROWS:,} rows. Save this sound as a WAV.")

        def work() -> Iterator[float]:
            errors = yield from within(cleaned(self.session), 0, 0.5)
            text = yield from within(samples_csv(sound, errors), 0.5, 1)
            self.context.tell_page("download", name=f"{_stem(sound)}.csv", text=text)

        self._start(work())

    def _start(self, work: Iterator[float]) -> None:
        self.session.set_job(Job("Filtering the sound", work, if_stopped=_STOPPED))

    def _play(self, sound: Sound, signal: Array, title: str, note: str = "") -> None:
        if sound.recording.rate < SLOWEST_RATE:
            sped = f"sped up to {SLOWEST_RATE:,} samples a second"
            note = f"{note}; {sped}" if note else sped
        packed = b64encode(wav_to_hear(sound, signal)).decode()
        self.context.tell_page("listen", title=title, note=note, base64=packed)


def _stem(sound: Sound) -> str:
    return (
        f"{PurePath(sound.recording.name).stem if sound.settings.signal == OWN else TUNE}-cleaned"
    )


def _described(recording: Recording) -> str:
    seconds = number(len(recording) / recording.rate, 2)
    return f"{recording.name}: {seconds} seconds at {recording.rate:,} samples a second."


def _gain_in_words(sound: Sound, errors: Array) -> str:
    gain = sound.mixture.gain(errors)
    if gain is None:
        return ""
    return (
        f"over the whole sound, {number(abs(gain), 1)} dB {'less' if gain >= 0 else 'more'} noise"
    )
