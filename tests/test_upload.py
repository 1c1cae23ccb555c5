import datetime

from mnist_course import read_digits
from mnist_course.upload import Upload


def choose(upload, name, content):
    when = datetime.datetime.now(datetime.UTC).timestamp() * 1000
    file = {"name": name, "type": "", "size": len(content), "last_modified": when}
    upload.button.set_state({"value": [file | {"content": memoryview(content)}]})


def test_each_picture_reaches_the_function_and_is_then_deleted():
    seen = []
    upload = Upload(lambda path: seen.append((path, path.read_bytes())))
    choose(upload, "one.png", b"first")
    choose(upload, "two.png", b"second")
    assert [content for _, content in seen] == [b"first", b"second"]
    assert not any(path.exists() for path, _ in seen)


def test_a_bad_file_is_explained_under_the_name_the_learner_knows(capsys):
    choose(Upload(read_digits), "notes.txt", b"no picture")
    assert "notes.txt: it is empty, or is not a picture." in capsys.readouterr().out


def test_the_output_has_a_constant_form_for_pages_without_a_kernel():
    bundle = Upload(print)._repr_mimebundle_()
    assert bundle["text/plain"] == "<Upload button>"
    assert "JupyterLab" in bundle["text/html"]
    assert "application/vnd.jupyter.widget-view+json" in bundle
