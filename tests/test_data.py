"""`load`: the packaged MNIST, data sets as people download and save them, and bad input."""

import gzip
import hashlib
import io
import pickle
import re
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from mnist_course import DataError, load
from mnist_course.data import MNIST_FOLDER, files

MNIST = load()
X, Y = MNIST.validation.images[:70], MNIST.validation.labels[:70]
FLAT = X.reshape(70, 784)
TRAIN, TEST = slice(60), slice(60, 70)
PAGE = b"\n<!DOCTYPE html><html><body>Sign in</body></html>"
JUNK = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X"
NAMES = [f"pixel{i}" for i in range(784)]


def idx(array):
    code = {"uint8": 8, "int32": 12, "float32": 13}[array.dtype.name]
    values = array.astype(array.dtype.newbyteorder(">")).tobytes()
    return bytes([0, 0, code, array.ndim]) + np.array(array.shape, ">u4").tobytes() + values


def four(x=X, y=Y, prefix="", test="t10k"):
    y = y.astype("uint8") if y.ndim == 1 else y
    return {
        f"{prefix}{part}-{role}": idx(array[rows])
        for part, rows in (("train", TRAIN), (test, TEST))
        for role, array in (("images-idx3-ubyte", x), ("labels-idx1-ubyte", y))
    }


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def npz(**arrays):
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def keras(x=X, y=Y):
    return {"a.npz": npz(x_train=x[TRAIN], y_train=y[TRAIN], x_test=x[TEST], y_test=y[TEST])}


def text(rows, separator=",", end="\n", cell=str):
    return "".join(separator.join(map(cell, row)) + end for row in rows).encode()


def tables(row=lambda x, y: [y, *x], head=(), prefix="mnist_", flat=FLAT, y=Y, **style):
    return {
        f"{prefix}{part}.csv": text(
            [*head, *map(row, flat[rows].tolist(), y[rows], strict=True)], **style
        )
        for part, rows in (("train", TRAIN), ("test", TEST))
    }


def picture(pixels, format="PNG"):
    Image.fromarray(pixels).save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


def folders(parts=(("", slice(70)),), name=str, content=picture, y=Y):
    return {
        f"{part}{name(y[i])}/{i:02}.png": content(X[i])
        for part, rows in parts
        for i in range(70)[rows]
    }


def two_tables(labels=lambda i, y: [y], head=(), **style):
    return tables(lambda x, y: x, prefix="x_") | {
        f"y_{part}.csv": text([*head, *map(labels, range(70)[rows], Y[rows], strict=True)], **style)
        for part, rows in (("train", TRAIN), ("test", TEST))
    }


def each(members, name=str, content=bytes):
    return {name(key): content(value) for key, value in members.items()}


def write(folder, members):
    for name, content in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def pairs(*splits):
    return [(x.tobytes(), y) for s in splits for x, y in zip(s.images, s.labels, strict=True)]


def assert_is_the_sample(data):
    assert [len(data.validation), len(data.train), len(data.test)] == [6, 54, 10]
    assert pairs(data.validation, data.train, data.test) == pairs(MNIST.validation[:70])
    assert (data.train.images.dtype, data.train.images.shape[1:]) == (np.uint8, (28, 28))
    assert (data.train.labels.dtype, data.classes, data.packaged) == (np.int64, 10, False)


def test_packaged_files_match_the_checksums_in_their_readme():
    readme = (MNIST_FOLDER / "README.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"`(\S+\.gz)`.*`([0-9a-f]{64})`", readme))
    assert len(stated) == 4
    assert stated == {
        path.name: hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest()
        for path in MNIST_FOLDER.glob("*.gz")
    }


def test_mnist_has_its_usual_splits(capsys):
    assert [len(MNIST.train), len(MNIST.validation), len(MNIST.test)] == [55_000, 5000, 10_000]
    assert MNIST.validation.labels[:5].tolist() == [5, 0, 4, 1, 9]
    assert MNIST.test.labels[:5].tolist() == [7, 2, 1, 0, 4]
    assert MNIST.packaged and MNIST.classes == 10
    whole = load(validation=False)
    assert len(whole.validation) == 0
    assert np.array_equal(whole.train.images, MNIST.without_validation().train.images)
    assert capsys.readouterr().out == ""


def test_loading_imports_nothing_heavy():
    code = "import sys; from mnist_course import load; load(); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numpy" in modules
    assert not modules & {"tensorflow", "keras", "matplotlib", "pandas", "IPython", "PIL", "scipy"}


SIDEWAYS = X.transpose(0, 2, 1)
QMNIST = np.column_stack([Y, np.full((70, 7), 350)]).astype("int32")
HEADER = [["label", *NAMES]]
READABLE = {
    "plain": four(),
    "gzip": each(four(), "{}.gz".format, gzip.compress),
    "gzipped twice": each(four(), "{}.gz".format, lambda b: gzip.compress(gzip.compress(b))),
    "gzip without the suffix": each(four(), content=gzip.compress),
    "the suffix without gzip": each(four(), "{}.gz".format),
    "dots and capitals": each(four(), lambda n: n.replace("-idx", ".idx").upper()),
    "a browser's second copy": each(four(), "{} (1).gz".format, gzip.compress),
    "no train prefix": each(four(), lambda n: n.removeprefix("train-")),
    "a folder for each file": each(four(), "{0}/{0}".format),
    "packed beside unpacked": four(prefix="MNIST/raw/")
    | each(four(prefix="MNIST/raw/"), "{}.gz".format, gzip.compress),
    "a zip beside its contents": {"mnist.zip": zipped(four())} | four(),
    "a zip from a Mac": {"a.zip": zipped(four() | dict.fromkeys(four(prefix="__MACOSX/._"), JUNK))},
    "a folder from a Mac": four() | dict.fromkeys([*four(prefix="._"), ".DS_Store"], JUNK),
    "a zip for each file": {
        "a.zip": zipped({f"{n}.zip": zipped({n: b}) for n, b in four().items()})
    },
    "other files beside": four() | {"images.png": b"", "names.csv": b"0,zero", "labels.txt": b""},
    "photos and other formats beside": four() | folders() | {"a.parquet": b"PAR1", "data.csv": b""},
    "upright in a folder called emnist": four(prefix="emnist/"),
    "float pixels": four((X / 255).astype("float32")),
    "EMNIST": four(SIDEWAYS, prefix="emnist-digits-", test="test"),
    "EMNIST letters": four(SIDEWAYS, Y + 1, prefix="emnist-letters-", test="test"),
    "QMNIST": each(four(y=QMNIST, prefix="qmnist-"), lambda n: n.replace("1-ubyte", "2-int"))
    | {"qmnist-train-labels.tsv.gz": gzip.compress(text(QMNIST, "\t"))},
    "npz": keras(),
    "npz in a zip": {"b.zip": zipped(keras())},
    "npz, flat and one-hot": keras(FLAT / 255, np.eye(10)[Y]),
    "npz with channels": keras(X[..., None], Y[:, None]),
    "npz with channels first": keras(X[:, None].astype(">i4"), Y.astype(str)),
    "npz by column": {
        "a.npz": npz(
            trainX=np.asfortranarray(X[TRAIN]),
            trainY=Y[TRAIN],
            testX=X[TEST],
            testY=Y[TEST],
            class_names=np.array(["zero"]),
        )
    },
    "an npz for each array": {
        f"kmnist-{part}-{role}.npz": npz(arr_0=array[rows])
        for part, rows in (("train", TRAIN), ("test", TEST))
        for role, array in (("imgs", X), ("labels", Y))
    },
    "csv": tables(),
    "csv beside the same IDX": tables() | four(),
    "csv in gzip": each(tables(), "{}.gz".format, gzip.compress),
    "csv with a header": tables(head=HEADER),
    "csv named by row and column": tables(
        head=[["label", *(f"{r}x{c}" for r in range(1, 29) for c in range(1, 29))]]
    ),
    "csv, label last": tables(lambda x, y: [*x, y]),
    "csv, label last and named": tables(lambda x, y: [*x, y], [[*NAMES, "Class "]]),
    "csv, columns reversed": tables(lambda x, y: [*x[::-1], y], [HEADER[0][::-1]]),
    "csv from pandas": tables(lambda x, y: [999, *x, y], [["", *range(785)]]),
    "csv with notes": tables(lambda x, y: [y, *x, '"odd, é"'], [[*HEADER[0], "note"]]),
    "csv from np.savetxt": tables(flat=FLAT / 255, separator=" ", cell="{:.6e}".format),
    "csv with decimal commas": tables(
        flat=FLAT / 255, separator=";", cell=lambda v: f"{v:.4f}".replace(".", ",")
    ),
    "csv in quotes": tables(head=HEADER, cell='"{}"'.format, separator="\t", end="\r"),
    "csv from a spreadsheet": each(
        tables(lambda x, y: ["", y, *x, ""], [["Digits"] + [""] * 786], separator=";", end="\r\n"),
        content=lambda b: b"\xef\xbb\xbf" + b + b";" * 786 + b"\r\n\r\n",
    ),
    "csv beside strays": tables(prefix="") | {"data.csv": PAGE, "labels.csv": b"0,zero"},
    "two csvs": two_tables(),
    "two csvs, with IDs": two_tables(
        lambda i, y: [y, i], [["Answers"], ["Label", "ID"]], separator=";"
    ),
    "two csvs from pandas": two_tables(lambda i, y: [i, y], [["", 0]]),
    "two csvs, one-hot": two_tables(lambda i, y: np.eye(10)[y], separator=" "),
    "two csvs with sizes in their names": each(
        two_tables(),
        lambda n: f"csv{n[2:-4].title()}{'Images' if 'x' in n else 'Label'} 60k x 1.csv",
    ),
    "EMNIST csv": tables(prefix="emnist-letters-", flat=SIDEWAYS.reshape(70, 784), y=Y + 1),
}


@pytest.mark.parametrize("form", READABLE)
def test_every_form_gives_the_same_data(form, tmp_path, capsys):
    assert_is_the_sample(load(write(tmp_path / "folder", READABLE[form])))
    assert_is_the_sample(load(write(tmp_path, {"get": zipped(READABLE[form])}) / "get"))
    assert capsys.readouterr().out == ""


def test_one_idx_file_brings_its_own_companions(tmp_path):
    write(tmp_path, four() | four(X[::-1], Y[::-1], "other-"))
    assert_is_the_sample(load(tmp_path / "train-images-idx3-ubyte"))


def test_one_file_of_a_pair_brings_the_other(tmp_path):
    write(tmp_path, READABLE["an npz for each array"] | two_tables() | keras(X[::-1]))
    assert_is_the_sample(load(tmp_path / "kmnist-train-imgs.npz"))
    assert_is_the_sample(load(tmp_path / "y_test.csv"))


@pytest.mark.parametrize("members", [four(SIDEWAYS), keras(SIDEWAYS)], ids=["idx", "npz"])
def test_emnist_is_turned_when_only_its_folder_names_it(members, tmp_path, capsys):
    assert_is_the_sample(load(write(tmp_path / "EMNIST" / "raw", members)))
    assert "turned upright" in capsys.readouterr().out


@pytest.mark.parametrize(
    "stray",
    [{"report.zip": PAGE}, {"archive.zip": zipped(four())[:3000]}, {"survey.csv": b"a," * 2000}],
    ids=["web page", "cut short", "wide table"],
)
def test_a_broken_file_beside_the_data_is_named_and_left_out(stray, tmp_path, capsys):
    assert_is_the_sample(load(write(tmp_path, tables() | stray)))
    assert re.fullmatch(f"Left out: .*{next(iter(stray))} .*\n", capsys.readouterr().out)


DIVIDED = [("png/training/", TRAIN), ("png/testing/", TEST)]
WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
THINGS = ("bag", "boot", "bus", "car", "coat", "hat", "ship", "shoe", "train", "van")


@pytest.mark.parametrize(
    ("members", "names"),
    [
        (folders(), None),
        (folders(DIVIDED) | {"png/preview.png": b"", "png/training/0/Thumbs.db": JUNK}, None),
        ({"a.zip": zipped(folders(DIVIDED))}, None),
        (folders(name=lambda y: WORDS[y].title()), WORDS),
        (folders(name=THINGS.__getitem__), THINGS),
        (folders(DIVIDED, THINGS.__getitem__), THINGS),
        (folders(content=lambda x: picture(np.dstack([x, x, x, x | 255]))), None),
        (folders(content=lambda x: picture(x.astype(np.uint16) * 257)), None),
    ],
    ids=["digits", "parts", "zip", "digits' words", "words", "words in parts", "RGBA", "16 bits"],
)
def test_a_folder_of_pictures_for_each_class(members, names, tmp_path):
    data = load(write(tmp_path, members))
    sample = MNIST.validation[:70]
    assert sorted(pairs(data.train, data.validation, data.test)) == sorted(pairs(sample))
    assert (data.classes, data.names, data.test.names) == (10, names, names)
    if any("testing" in name or "zip" in name for name in members):
        assert sorted(pairs(data.test)) == sorted(pairs(sample[TEST]))


def test_pictures_that_are_in_no_class_are_counted(tmp_path, capsys):
    load(write(tmp_path, folders(DIVIDED) | {"png/test/a.png": b"", "png/train/3/more/a.png": b""}))
    assert re.search(r"(?s)1 picture.*no class.*1 picture.*more.a\.png", capsys.readouterr().out)


@pytest.mark.parametrize("pack", [dict, lambda members: {"a.zip": zipped(members)}])
def test_other_pictures_are_prepared_as_the_caller_says(pack, tmp_path):
    def shrink(path):
        return 255 - np.asarray(Image.open(path).reduce(2))

    write(
        tmp_path,
        pack(folders(DIVIDED, content=lambda x: picture(255 - x.repeat(2, 0).repeat(2, 1)))),
    )
    with pytest.raises(DataError, match="png is 56 × 56, not 28 × 28.*prepare=read_digits"):
        load(tmp_path)
    test = load(tmp_path, prepare=shrink).test
    assert sorted(pairs(test)) == sorted(pairs(MNIST.validation[TEST]))
    with pytest.raises(DataError, match="png, once prepared, gives 2 images"):
        load(tmp_path, prepare=lambda path: X[:2])


@pytest.mark.parametrize("column", ["img_id", "No.", "", "writer", None])
def test_an_unknown_column_is_never_taken_for_labels(column, tmp_path, capsys):
    values = Y if column == "writer" else range(1, 71)
    head = [] if column is None else [[column, *NAMES]]
    write(
        tmp_path, tables(prefix="") | {"test.csv": text([*head, *np.column_stack([values, FLAT])])}
    )
    data = load(tmp_path)
    assert "test.csv has no labels" in capsys.readouterr().out
    assert (data.classes, len(data.train) + len(data.validation) + len(data.test)) == (10, 60)


def test_a_name_chooses_among_several_sets(tmp_path):
    sets = four(SIDEWAYS, prefix="gzip/emnist-mnist-") | four(X, Y + 17, "gzip/emnist-letters-")
    path = write(tmp_path, {"gzip.zip": zipped(sets)}) / "gzip.zip"
    with pytest.raises(DataError, match='(?s)more than one.*name="emnist-letters-idx"'):
        load(path)
    with pytest.raises(DataError, match="no data set called 'digits'"):
        load(path, name="digits")
    assert_is_the_sample(load(path, name="mnist"))
    assert load(path, name="emnist-letters-idx").classes == 26


def test_an_unlabelled_test_table_gives_a_seeded_split(tmp_path, capsys):
    kaggle = {
        "train.csv": text([*HEADER, *np.column_stack([Y, FLAT])]),
        "test.csv": text([NAMES, *FLAT]),
        "sample_submission.csv": b"ImageId,Label\n1,0\n",
    }
    data = load(write(tmp_path, kaggle))
    assert re.match("(?s)test.csv has no labels.*10 of the 70 images", capsys.readouterr().out)
    assert sorted(pairs(data.train, data.validation, data.test)) == sorted(
        pairs(MNIST.validation[:70])
    )
    assert pairs(data.test) == pairs(load(tmp_path / "train.csv", validation=False).test)
    assert pairs(data.test) != pairs(load(tmp_path, seed=1).test)


def test_a_test_part_alone_is_split_like_any_other(tmp_path):
    data = load(write(tmp_path, tables()) / "mnist_test.csv")
    assert [len(data.train), len(data.validation), len(data.test)] == [8, 1, 1]


@pytest.mark.parametrize("key", [lambda y: y, lambda y: y // 5], ids=["sorted", "two blocks"])
def test_files_ordered_by_class_are_shuffled(key, tmp_path, capsys):
    part = MNIST.train[:2000]
    part = part[np.argsort(key(part.labels), kind="stable")]
    np.savez(tmp_path / "a.npz", x_train=part.images, y_train=part.labels, x_test=X, y_test=Y)
    data = load(tmp_path / "a.npz")
    assert "shuffled" in capsys.readouterr().out
    assert set(data.validation.labels) == set(data.train.labels[:200]) == set(range(10))
    assert sorted(pairs(data.validation, data.train)) == sorted(pairs(part))


def test_a_given_validation_part_is_kept_and_absent_classes_shift_no_label(tmp_path):
    y = np.where(Y % 2, 3, 8)
    np.savez(tmp_path / "a.npz", x_train=X[9:], y_train=y[9:], x_val=X[:9], y_val=y[:9])
    data = load(tmp_path / "a.npz")
    assert data.validation.labels.tolist() == y[:9].tolist()
    assert data.classes == 9
    assert len(load(tmp_path / "a.npz", validation=False).train) == len(data.train) + 9


def spoilt(value, column=400):
    rows = np.column_stack([Y, FLAT]).tolist()
    rows[0][column] = value
    return {"a.csv": text([*HEADER, *rows])}


def tar():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("train-images-idx3-ubyte"))
    return buffer.getvalue()


IMAGES, LABELS, TEST_IMAGES, TEST_LABELS = four()
FASHION_LABELS = np.resize([9, 0, 0, 3, 0, 2, 7, 2, 5, 5, 0, 9, 5, 5, 7, 9, 1, 0, 6, 4], 70)
NESTED = zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped(four())})})})})
BROKEN = {
    f"{IMAGES} is a web page": four() | {IMAGES: gzip.compress(PAGE)},
    "a.zip is a web page": {"a.zip": PAGE},
    "mnist_test.csv is a web page": tables() | {"mnist_test.csv": PAGE},
    "a.npz is a Git LFS pointer": {"a.npz": b"version https://git-lfs.github.com/spec/v1"},
    f"{LABELS} is empty": four() | {LABELS: b""},
    f"{IMAGES} is cut short": four() | {IMAGES: four()[IMAGES][:-1]},
    "a.zip is cut short": {"a.zip": zipped(four())[:3000]},
    "a.zip is a zip inside 4 others": {"a.zip": NESTED},
    f"{IMAGES} should hold images.*swapped": four() | {IMAGES: four()[LABELS]},
    f"{LABELS} should hold labels.*swapped": four() | {LABELS: four()[IMAGES]},
    f"{IMAGES} has 60 images.*{LABELS} has 10 labels": four() | {LABELS: four()[TEST_LABELS]},
    f"{IMAGES} has images, but no labels": {k: v for k, v in four().items() if k != LABELS},
    f"{TEST_LABELS} has labels, but no": {k: v for k, v in four().items() if k != TEST_IMAGES},
    f"{IMAGES} is from MNIST.*{LABELS} is from Fashion": four(y=FASHION_LABELS),
    "hold different train images": four() | {f"{IMAGES}.gz": four(X[::-1])[IMAGES]},
    "more than one data set": four(prefix="MNIST/") | four(X[::-1], prefix="FashionMNIST/"),
    "holds no data set": {"notes.txt": b"hello"},
    "shape 14 × 14, not 28 × 28": four(X[:, ::2, ::2]),
    "x_test.npy has a pixel of -0.5": keras(X / 255 - 0.5),
    "x_test.npy has 1.1 as its largest pixel": keras(X / 255 * 1.1),
    "mnist_test.csv has 784 columns": tables(lambda x, y: [y, *x[1:]], [HEADER[0][:-1]]),
    "y_test.npy holds values of type object": keras(y=Y.astype(object)),
    "y_test.npy has words for labels": keras(y=np.array(["cat", "dog"])[Y % 2]),
    "10 columns of labels that are not one-hot": keras(y=np.ones((70, 10))),
    "arr_0.npy is not named as images": {"a.npz": npz(arr_0=X, arr_1=Y)},
    "too little to learn from": keras(y=Y * 0),
    "a.csv line 2: .*'n/a'.*column 401": spoilt("n/a"),
    "a.csv line 2: .*''.*column 1": spoilt("", 0),
    "a.csv line 2 has 786 column": spoilt("1,2"),
    "a.csv has a pixel of 256 in image 1": spoilt(256),
    "a.csv has a pixel of nan": spoilt("NaN"),
    "a.csv has the label 2.5": spoilt(2.5, 0),
    "a.csv has the label -1": spoilt(-1, 0),
    "a.csv line 71 has 685 column": {"a.csv": spoilt(0)["a.csv"].rsplit(b",", 100)[0]},
    "a.csv has 65 columns": {"a.csv": text(np.ones((9, 65), int))},
    "a.csv has no rows": {"a.csv": text(HEADER)},
    "a.csv has images, but no labels": {"a.csv": text([["id", *NAMES], [1, *FLAT[0]]])},
    "a.csv does not show whether": {"a.csv": text(np.column_stack([Y, FLAT[:, 1:], Y]))},
    "x_train.npy mixes two scales.* 2 image.*image 4": keras(
        X / np.where(np.isin(range(70), [3, 8]), 255, 1)[:, None, None]
    ),
    "training labels from 1 to 10, but test labels from 0": keras(y=Y + (np.arange(70) < 60)),
    "x_test.csv has 10 images.*y_test.csv has 11 labels.*header": two_tables(head=[[0]]),
    "y_test.csv line 2: .*'x'": two_tables() | {"y_test.csv": b"1,2\n1,x"},
    "y_test.csv begins with row numbers": two_tables(lambda i, y: [i % 60], [["No."]]),
    "a.parquet is a Parquet file.*from_arrays": {"a.parquet": b"PAR1\x15"},
    "a.mat is a MATLAB file.*from_arrays": {"a.zip": zipped({"a.mat": b"MATLAB 5.0 MAT-file"})},
    "holds no data set.*pictures for each class": {"train/1.png": b"", "test/2.png": b""},
    "3/bad.png is damaged": folders() | {"3/bad.png": PAGE},
    "3/cut.png is cut short": folders() | {"3/cut.png": picture(X[0])[:100]},
    "is partly transparent": folders(content=lambda x: picture(np.dstack([x * 0, x]))),
    "Bag/a.png is in a class that no training": folders(DIVIDED, THINGS.__getitem__)
    | {"png/testing/Bag/a.png": picture(X[0])},
    "a.csv is UTF-16": {"a.csv": text(HEADER).decode().encode("utf-16")},
}


@pytest.mark.parametrize("message", BROKEN)
def test_bad_input_is_refused_with_its_cause(message, tmp_path):
    with pytest.raises(DataError, match=message):
        load(write(tmp_path, BROKEN[message]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(pickle.dumps(X)), "a pickle"),
        (tar(), "an archive"),
        (zipped({"xl/workbook.xml": b""}), "an Excel workbook"),
        (b"\x89PNG\r\n", "a picture"),
    ],
    ids=["pickle", "tar", "xlsx", "png"],
)
def test_other_formats_are_named(content, cause, tmp_path):
    with pytest.raises(DataError, match=f"download is {cause}"):
        load(write(tmp_path, {"download": content}) / "download")


@pytest.mark.parametrize("form", ["npz", "gzip", "csv with a header", "a zip for each file"])
def test_damage_anywhere_gives_an_error_or_the_undamaged_data(form, tmp_path):
    rng = np.random.default_rng(zlib.crc32(form.encode()))
    name, content = next(iter(READABLE[form].items()))
    write(tmp_path, READABLE[form])
    # A table has no checksum, so only damage that leaves no number behind can be noticed.
    junk, start = (list(b"\0\xff#x"), content.index(b"\n")) if "csv" in form else (range(256), 0)
    refused = 0
    for _ in range(60):
        damaged = np.frombuffer(content, np.uint8).copy()
        damaged[start:][rng.integers(-300, 300, 2)] = rng.choice(junk, 2)
        try:
            assert_is_the_sample(load(write(tmp_path, {name: damaged.tobytes()})))
        except DataError as error:
            assert str(tmp_path) in str(error)
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(
    "members",
    [
        {"a.csv.gz": gzip.compress(b"0," * 10_000_000, 1)},
        {"a.zip": zipped({"a.csv": b"0," * 10_000_000})},
        {"a.csv": b"0," * 10_000_000},
        keras(np.zeros((70, 600, 600), np.uint8)),
    ],
    ids=["gzip", "zip", "plain", "npz"],
)
def test_a_file_past_the_limit_is_refused_without_holding_it(members, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 19_000_000)
    write(tmp_path, members)
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match="past the limit of 19,000,000"):
            load(tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 6_000_000
    finally:
        tracemalloc.stop()


def test_loading_holds_the_pixels_only_once():
    tracemalloc.start()
    data = load(validation=False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.25 * (data.train.images.nbytes + data.test.images.nbytes)
