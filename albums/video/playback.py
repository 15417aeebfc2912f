"""Writes a video to standard output as VP9 in MP4. It is encoded afresh, so it holds none of the file's metadata."""

import heapq
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import av

from albums.video.decoding import opened, picture, second_of, seek

SIDE = 960
MOST_FRAMES = 31  # a second
_QUICKLY = {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "g": "30", "row-mt": "1"}
_LIVE = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}
_MILLISECOND = Fraction(1, 1000)


def write(path: Path, start: float) -> None:
    with opened(path) as (clip, stream):
        first = picture(next(clip.decode(stream)), stream, SIDE)
    # The sound is read apart, since a file may keep it far from its pictures and a browser wants them in step.
    with (
        opened(path) as (clip, stream),
        opened(path) as (sound, same),
        av.open(sys.stdout.buffer, "w", "mp4", _LIVE) as out,
    ):
        heard = [each for each in sound.streams.audio if each.codec_context][:1]
        sys.stdout.buffer.write(b'video/mp4; codecs="vp09.00.31.08%s"\n' % (b",opus" if heard else b""))
        video: Any = out.add_stream(
            "libvpx-vp9", 30, _QUICKLY, width=first.width, height=first.height, bit_rate=2_500_000
        )
        video.codec_context.time_base = _MILLISECOND
        audio: Any = out.add_stream("libopus", 48_000, layout="stereo") if heard else None
        stream.thread_type, due, samples = "AUTO", start - 0.002, 0
        seek(clip, stream, start)
        seek(sound, same, start)
        for frame in heapq.merge(clip.decode(stream), *map(sound.decode, heard), key=lambda frame: frame.time or 0):
            second = second_of(frame, stream)
            if isinstance(frame, av.AudioFrame) and second >= start:
                frame.pts, frame.time_base = samples, Fraction(1, frame.sample_rate)
                samples += frame.samples
                out.mux(audio.encode(frame))
            elif isinstance(frame, av.VideoFrame) and second >= due:
                shown, due = av.VideoFrame.from_image(picture(frame, stream, SIDE)), second + 1 / MOST_FRAMES
                shown.pts, shown.time_base = max(0, round(1000 * (second - start))), _MILLISECOND
                out.mux(video.encode(shown))
        out.mux([*video.encode(None), *(audio.encode(None) if audio else ())])


if __name__ == "__main__":
    write(Path(sys.argv[1]), float(sys.argv[2]))
