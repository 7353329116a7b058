"""Ways in which a file goes wrong: in its bytes, its lines, its words, or inside its packing."""

import gzip
import io
import re
import zipfile

WORDS = [
    *b"0 -1 1e999 -1e308 99999999999999999999 0x1F 1,5 1.234,5 nan inf".split(),
    *b"? NA . : *** <1 =1+1".split(),
    *b'true false null [] {} [[ {"a":1} \' " \\ % # @data @end relational date string'.split(),
    *b"2020-02-30 0001-01-01 9999-12-31 24:00 2020-01-01T00:00+99:99 2020Q5 id time label".split(),
    *(b"", b" ", b"\t", b",", b";", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf", b"\\ud800"),
    *("é٣²\u202e".encode(), b"9" * 5000),
]
_WORD = re.compile(rb"[\w.+-]+|[^\w\s]")


def damaged(data, random):
    for _ in range(random.choice([1, 1, 1, 2, 3, 8])):
        data = _once(data, random)
    return data


def _once(data, random):
    if random.random() < 0.8:
        try:
            if data.startswith(b"\x1f\x8b"):
                return gzip.compress(_once(gzip.decompress(data), random), mtime=0)
            if data.startswith(b"PK"):
                return _repacked(data, random)
        except Exception:  # Earlier damage has broken the packing.
            pass
    return random.choice([_in_bytes, _in_lines, _in_words, _in_words])(data or b" ", random)


def _repacked(data, random):
    """With the right checksums, so that the damage gets past them."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        chosen = random.choice(old.infolist())
        for member in old.infolist():
            content = old.read(member)
            if member is not chosen or random.random() < 0.9:
                new.writestr(member, _once(content, random) if member is chosen else content)
    return out.getvalue()


def _in_bytes(data, random):
    start = random.randrange(len(data))
    end = start + random.choice([0, 1, 1, 4, 20, len(data)])
    size = len(data[start:end])
    middle = random.choice([b"", bytes(size), random.randbytes(size), random.choice(WORDS)])
    return data[:start] + middle + data[end:]


def _in_lines(data, random):
    lines = data.splitlines(keepends=True)
    line = lines.pop(random.randrange(len(lines)))
    place, copies = random.randint(0, len(lines)), random.choice([0, 0, 1, 2, 30])
    lines.insert(place, line * (copies if len(data) < 2**22 else min(copies, 1)))
    return b"".join(lines)


def _in_words(data, random):
    words = list(_WORD.finditer(data[:20_000]))
    if not words:
        return data
    word = random.choice(words)
    other = random.choice([random.choice(WORDS), random.choice(words)[0]])
    if random.random() < 0.15 and len(other) < 100:
        return data.replace(word[0], other)
    return data[: word.start()] + other + data[word.end() :]
