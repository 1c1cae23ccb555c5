"""Every figure, worked in the built book as it is opened from disk."""

import numpy as np
import pytest
from operating import STROKES, draw, figure_on, numbers, painted, point, said
from playwright.sync_api import expect

from mnist_course import load

PAGES = {
    "index": ["pad"],
    "01-reading-idx": ["bytes"],
    "02-softmax-regression": ["weights", "pad"],
    "03-hidden-layer": ["units"],
    "04-deeper-networks": ["saturation"],
    "05-dropout": ["dropout"],
    "06-convolutions": ["maps", "confusion", "pad"],
    "08-your-own-data": ["pad"],
}


def test_pages_are_small_and_hold_no_widget_state(built):
    pages = [page for page in built.rglob("*.html") if "_static" not in page.parts]
    assert len(pages) >= len(PAGES)
    for page in pages:
        assert page.stat().st_size < 3_000_000, page.name
        assert "widget-state+json" not in page.read_text(encoding="utf-8"), page.name


@pytest.mark.parametrize("name", PAGES)
def test_figures_fit_a_phone_follow_the_theme_and_are_labelled(book, name):
    page = book(name, width=375, color_scheme="light")
    for figure in (figure_on(page, kind) for kind in PAGES[name]):
        card = figure.locator(".card")
        box = card.bounding_box()
        assert box["width"] > 280 and box["x"] >= 0 and box["x"] + box["width"] <= 375
        assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
        assert figure.locator("canvas:not([aria-label] > *)").count() == 0
        assert figure.locator("input:not([aria-label], label > *)").count() == 0
        for theme, low, high in [("light", 230, 255), ("dark", 0, 50)]:
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            colour = numbers(card.evaluate("card => getComputedStyle(card).backgroundColor"))
            assert low <= min(colour) <= max(colour) <= high


@pytest.mark.parametrize("name", PAGES)
def test_stills_show_without_javascript(book, name):
    stills = book(name, java_script_enabled=False).locator(".course-figure img").all()
    assert len(stills) >= len(PAGES[name])
    for still in stills:
        assert still.bounding_box()["height"] > 100
        assert len(still.get_attribute("alt")) > 20


@pytest.mark.parametrize("name", ["index", "02-softmax-regression", "06-convolutions"])
def test_the_pad_reads_what_is_drawn(book, name):
    pad = figure_on(book(name), "pad")
    assert painted(pad, "The 28 × 28 input").any()
    for digit, strokes in STROKES.items():
        draw(pad, strokes)
        assert numbers(said(pad))[0] == digit
        assert pad.locator(".bars .best b").text_content() == str(digit)
    pad.get_by_role("button", name="Clear").click()
    assert not painted(pad, "The 28 × 28 input").any()
    assert "nothing yet" in said(pad)


def test_the_pad_scales_and_centres_as_mnist_does(book):
    pad = figure_on(book("index"), "pad")
    images = []
    for scale, shift in [(1, (0, 0)), (0.35, (0.6, 0.05))]:
        draw(pad, STROKES[7], scale, shift)
        images.append(image := painted(pad, "The 28 × 28 input"))
        assert np.count_nonzero(image.max(1) > 20) == 20
        centre = [np.average(range(28), weights=image.sum(axis)) for axis in (0, 1)]
        assert centre == pytest.approx([14, 14], abs=0.55)
    assert np.abs(images[0] - images[1]).mean() < 3
    test = load().test
    assert images[0].sum() == pytest.approx(test.images[test.labels == 7].sum((1, 2)).mean(), 0.25)


def test_the_front_pages_pad_is_in_sight_and_takes_keys(book):
    page = book("index")
    pad = figure_on(page, "pad")
    assert pad.get_by_role("application").bounding_box()["y"] < page.viewport_size["height"] - 150
    pad.get_by_role("application").focus()
    for key in ["Space", *["ArrowDown"] * 10, "Space"]:
        page.keyboard.press(key)
    assert numbers(said(pad))[0] == 1
    page.keyboard.press("Delete")
    assert "nothing yet" in said(pad)


def test_a_finger_draws_and_does_not_scroll(book):
    page = book("index", width=375, has_touch=True, is_mobile=True)
    pad = figure_on(page, "pad")
    surface = pad.get_by_role("application")
    surface.evaluate("pad => pad.scrollIntoView({block: 'center', behavior: 'instant'})")
    box, screen = surface.bounding_box(), page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 260), *(("touchMove", y) for y in range(240, 40, -20))]:
        finger = {"x": box["x"] + 150, "y": box["y"] + down}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(pad.get_by_role("status").locator("b")).to_have_text("1")
    assert surface.bounding_box() == box


def test_the_byte_explorer_shows_the_files_own_bytes(book):
    figure = figure_on(book("01-reading-idx"), "bytes")
    image = load(validation=False).train.images[3]
    y, x = np.argwhere(image > 200)[9]
    figure.get_by_role("radio").nth(3).check()
    point(figure.get_by_label("Unsigned pixels"), x, y, 28, 28)
    assert numbers(said(figure))[-2:] == [16 + 784 * 3 + 28 * y + x, image[y, x]]
    signed = figure.get_by_label("Signed value", exact=True).text_content()
    assert numbers(signed) == [int(image[y, x]) - 256]
    assert "".join(figure.locator(".bits b").all_text_contents()) == f"{image[y, x]:08b}"
    figure.page.keyboard.press("ArrowDown")
    assert numbers(said(figure))[-2:] == [16 + 784 * 3 + 28 * (y + 1) + x, image[y + 1, x]]
    for level in (1, 128, 253):
        figure.get_by_role("slider").fill(str(level))
        assert np.array_equal(painted(figure, "Thresholded pixels") > 0, image >= level)


def test_weights_play_through_training_and_add_up_to_scores(book):
    figure = figure_on(book("02-softmax-regression"), "weights")
    trained = painted(figure, "Weights of class 0")
    figure.get_by_role("radio").first.focus()
    figure.page.keyboard.press("ArrowRight")
    expect(figure.get_by_role("radio").nth(1)).to_be_checked()
    columns = [numbers(text) for text in figure.locator(".total").all_inner_texts()]
    for added, bias, score, _ in columns:
        assert added + bias == pytest.approx(score, abs=0.011)
    assert numbers(said(figure))[0] == np.argmax([column[2] for column in columns])

    def accuracy():
        return numbers(figure.get_by_text("Validation:").text_content())[1]

    assert accuracy() > 88
    figure.get_by_role("slider").press("Home")
    assert accuracy() < 30
    assert not np.array_equal(painted(figure, "Weights of class 0"), trained)
    assert figure.locator("path.now").get_attribute("d").startswith("M0.0000")
    figure.get_by_role("button", name="Play").click()
    expect(figure.get_by_role("slider")).not_to_have_value("0")
    figure.get_by_role("button", name="Pause").click()
    assert accuracy() > 30


def test_hidden_units_open_the_tile_that_is_chosen(book):
    networks = figure_on(book("03-hidden-layer"), "units").locator("section").all()
    assert len(networks) == 2
    for network in networks:
        tiles = network.get_by_role("application")
        mosaic = painted(network, tiles.get_attribute("aria-label"))
        rows, columns = np.array(mosaic.shape) // 28
        before = network.locator("path.above").get_attribute("d")
        point(tiles, 2, 1, columns, rows)
        tiles.press("ArrowRight")
        assert numbers(said(network))[0] == columns + 3
        incoming = painted(network, "This unit's incoming weights")
        assert np.array_equal(incoming, mosaic[28:56, 84:112])
        assert network.locator("path.above").get_attribute("d") != before
        assert network.locator(".favourites canvas").count() == 6


def test_saturation_follows_the_scale_and_the_activation(book):
    figure = figure_on(book("04-deeper-networks"), "saturation")

    def flat():
        return [numbers(text)[0] for text in figure.locator(".share").all_text_contents()]

    assert min(flat()) > 50
    figure.get_by_role("checkbox", name="Glorot").press("Space")
    assert max(flat()) == 0
    figure.get_by_role("slider").press("Home")
    assert numbers(said(figure))[0] == pytest.approx(np.log(10), abs=0.02)
    bars = [bar.bounding_box()["width"] for bar in figure.locator(".track i").all()]
    assert bars[0] < bars[1] < bars[-1]
    figure.get_by_role("radio", name="ReLU").check()
    figure.get_by_role("slider").press("End")
    assert flat() == pytest.approx([50] * len(flat()), abs=8)
    assert numbers(said(figure))[0] > 100


def test_the_bench_is_a_picture_with_instructions(book):
    bench = book("04-deeper-networks").locator("figure", has_text="picture of the bench")
    assert bench.locator("img").evaluate("image => image.naturalWidth") > 500
    assert "jupyter lab" in bench.inner_text()


def test_dropout_darkens_units_only_in_training(book):
    figure = figure_on(book("05-dropout"), "dropout")

    def dropped():
        return numbers(figure.get_by_text(" off").first.text_content())

    def chances():
        return figure.locator(".track i").evaluate_all("bars => bars.map(b => b.style.width)")

    figure.get_by_role("slider").fill("0.7")
    off, units = dropped()
    assert off / units == pytest.approx(0.7, abs=0.17)
    lamps, masked = painted(figure, "The units at dropout 1"), chances()
    assert np.count_nonzero(lamps == 255) >= off
    figure.get_by_role("button", name="New mask").press("Enter")
    assert not np.array_equal(painted(figure, "The units at dropout 1"), lamps)
    assert chances() != masked
    figure.get_by_role("radio", name="Testing").check()
    tested = chances()
    assert dropped()[0] == 0
    figure.get_by_role("slider").press("Home")
    figure.get_by_role("radio", name="Training").check()
    assert chances() == tested


def test_a_feature_map_shows_its_window_and_its_sum(book):
    figure = figure_on(book("06-convolutions"), "maps")
    figure.get_by_role("radio", name="labelled 3").check()
    figure.get_by_label("Filters", exact=True).press("ArrowRight")
    expect(figure.get_by_text("Map 1:")).to_be_visible()
    point(figure.get_by_label("The chosen feature map"), 15, 13, 28, 28)
    digit = painted(figure, "The digit, with the window that this output sees")
    assert digit[11:16, 13:18].any()
    assert np.abs(painted(figure, "Window") - digit[11:16, 13:18]).max() <= 3
    assert numbers(said(figure))[:3] == [13, 15, 25]
    figure.get_by_role("radio", name="Layer 2").check()
    figure.get_by_label("The chosen feature map").press("ArrowLeft")
    _, _, products, total, _, bias, result, output = numbers(said(figure))
    assert products == 5 * 5 * 32
    assert total + bias == pytest.approx(result, abs=0.011)
    assert output == max(result, 0)


def test_confusion_cells_open_their_digits(book):
    figure = figure_on(book("06-convolutions"), "confusion")
    matrix = figure.get_by_role("application")
    counts = np.reshape(
        [int(n or 0) for n in matrix.locator("div").all_inner_texts()[:100]], (10, 10)
    )
    data = load()
    split = next(s for s in (data.test, data.validation) if len(s) == counts.sum())
    assert np.array_equal(counts.sum(1), np.bincount(split.labels))
    assert numbers(said(figure))[0] == (counts - np.diag(np.diag(counts))).max()
    point(matrix, 3, 4, 10, 10)
    matrix.press("ArrowRight")
    assert numbers(said(figure)) == [counts[4, 4], 4, 4]
    row = int(numbers(figure.locator(".gallery > div").first.inner_text())[-1])
    assert split.labels[row] == 4
    assert np.array_equal(painted(figure, f"Image {row}"), split.images[row])
