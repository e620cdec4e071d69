import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import gdviz
from driver import turn_wheel
from gdviz.data.table import Table
from gdviz.scenes.opening import Request
from gdviz.scenes.parts import EXTRAS
from gdviz.scenes.scene import FLAT_OUT, OVERLAYS
from reference import HARD_DATA


@pytest.mark.parametrize("method", ["batch", "sgd", "minibatch"])
def test_stepping_playing_and_headless_agree_bit_for_bit(launch, method):
    settings = {"method": method, "steps": 40, "alpha": 0.05}
    app, headless = launch("line", **settings), gdviz.fit("line", **settings).run.head.values
    app.press(*["Right"] * 40)
    assert np.array_equal(app.scene.cursor.values, headless)
    for speed in (300, FLAT_OUT):
        app.press("R")
        assert app.step == 0
        app.controller.set_view(speed=speed)
        app.click(app.window.toolbar.play)
        assert np.array_equal(app.scene.cursor.values, headless)


def test_the_worker_signals_every_step_at_a_watchable_speed(launch):
    app, steps = launch("line", steps=12), []
    app.controller.playback.worker.stepped.connect(lambda stepped: steps.append(stepped.state.step))
    app.controller.set_view(speed=60)
    app.press("Space")
    assert steps == list(range(1, 13))


def test_pause_holds_even_flat_out_and_late_signals_are_dropped(launch):
    app = launch("line", tol=0, steps=10**11)
    app.controller.set_view(speed=FLAT_OUT)
    app.press("Space", wait=False)
    app.until(lambda: app.step > 10**6)
    app.press("Space", wait=False)
    paused = app.step
    app.press("Right")
    assert app.step == paused + 1


def test_closing_in_mid_run_stops_the_thread(launch):
    app = launch("line", tol=0, steps=10**11)
    app.press("End", wait=False)
    app.until(lambda: app.step > 0)
    assert app.window.close()
    assert app.controller.playback.worker.isFinished()


def test_an_epoch_step_goes_to_the_end_of_the_pass(launch):
    app = launch("line", batch_size=25)
    app.press("Right")
    app.press("Shift+Right")
    assert (app.step, app.scene.cursor.epoch) == (3, 1)


def test_settings_change_in_mid_run_without_a_restart(app):
    app.press(*["Right"] * 5)
    theta = app.scene.cursor.theta
    app.set("alpha", "0.03")
    app.set("lam", "2")
    app.click(app.window.settings_panel.fields["method"].buttons["sgd"])
    assert app.step == 5 and np.array_equal(app.scene.cursor.theta, theta)
    app.press("Right")
    before, after = (app.scene.run.settings_at(step) for step in (4, 5))
    assert (before.alpha, after.alpha, after.lam, after.method) == (0.1, 0.03, 2, "sgd")
    assert app.scene.update.size == 1


@pytest.mark.parametrize(
    "name, text", [("alpha", "-1"), ("alpha", "nan"), ("start", "1,2,3"), ("steps", "many")]
)
def test_a_bad_setting_is_explained_and_changes_nothing(app, name, text):
    app.press("Right")
    before, shown = app.scene.run, app.window.settings_panel.fields[name].text()
    app.set(name, text)
    assert app.scene.run is before and app.window.settings_panel.fields[name].text() == shown
    assert "must be" in app.status or "needs 2" in app.status


def test_standardising_suggests_an_alpha_and_keeps_the_starting_line(launch):
    app = launch("narrow-valley")
    QTest.keyClick(app.window.data_panel.standardise, Qt.Key.Key_Space)
    app.settle()
    run = app.scene.run
    assert (run.settings.scale, run.settings.alpha) == ("standard", 0.1) and "0.1" in app.status
    assert run.objective.in_data_units(run.start.theta) == pytest.approx([-4, -1])


def test_divergence_keeps_its_first_hops_in_view_and_one_click_cures_it(app):
    fit = app.part("fit").box
    app.set("alpha", "5")
    app.controller.set_view(speed=FLAT_OUT)
    app.press("Space")
    assert app.status.startswith("Diverged") and "limit" in app.status
    (low, high), (wide_low, wide_high) = fit[1], app.part("fit").box[1]
    assert 1 < (wide_high - wide_low) / (high - low) < 5.01
    box, first = np.array(app.part("contour").box), app.scene.run.history.thetas[:4]
    assert (box[:, 0] < first).all() and (first < box[:, 1]).all()
    assert (np.ptp(box, axis=1) < 2 * np.ptp(first, axis=0)).all()
    app.click(app.window.status.button)
    assert app.part("fit").box == fit
    assert app.status.startswith("At the minimum")


def test_the_remedy_on_offer_is_the_run_that_its_button_plays(launch):
    app = launch("narrow-valley", alpha=0.001, steps=50)
    app.controller.set_view(speed=FLAT_OUT)
    app.press("Space")
    promised = app.window.status.remedy.outcome.step
    assert "too small" in app.status and f"arrives within {promised:,} steps" in app.status
    app.click(app.window.status.button)
    assert app.step == promised and app.status.startswith("At the minimum")
    app.press("Ctrl+Z")
    assert app.step == 50


def test_a_run_that_only_needs_more_steps_goes_on_from_where_it_is(launch):
    app = launch("line", steps=20)
    app.press("End")
    app.click(app.window.status.button, wait=False)
    assert app.step >= 20 and app.scene.run.settings.steps > 20


def test_a_click_on_the_contour_sets_the_start(app):
    app.click_plot("contour", (6, 3))
    assert app.scene.run.start.theta == pytest.approx([6, 3], abs=0.05)


def test_the_users_zoom_holds_until_a_double_click(app):
    plot, home, at = app.part("contour"), app.part("contour").box, app.pixel("contour", (4, 1.5))
    turn_wheel(plot.viewport(), at)
    zoomed = plot.box
    app.press("Right", "Right")
    assert plot.box == zoomed != home
    QTest.mouseDClick(
        app.window.windowHandle(), Qt.MouseButton.LeftButton, pos=plot.mapTo(app.window, at)
    )
    app.settle()
    assert plot.box == home and app.step == 2


def test_the_wheel_leaves_an_unfocused_control_alone(app):
    turn_wheel(app.window.settings_panel.sliders["alpha"], QPoint(5, 5))
    assert app.scene.run.settings.alpha == 0.1


def test_equal_axes_have_one_scale(app):
    app.press("A")
    plot = app.part("contour")
    width, height = np.ptp(plot.box, axis=1)
    assert width / plot.view.width() == pytest.approx(height / plot.view.height())


def test_an_unexpected_error_is_shown_and_the_run_survives(app, monkeypatch):
    app.press("Right")
    app.controller.crashed.disconnect(app.crashes.append)
    monkeypatch.setattr(type(app.scene.run), "played", lambda *_: 1 / 0)
    app.press("Right")
    assert "ZeroDivisionError" in app.window.prompts.crash_dialog.details.toPlainText()
    monkeypatch.undo()
    app.activate()
    app.press("Right")
    assert app.step == 2


@pytest.mark.parametrize("name", HARD_DATA)
def test_hard_numbers_draw_in_every_view(app, name):
    table = Table.from_dataset(HARD_DATA[name])
    for asked in ({"steps": 300}, {"alpha": 1e6, "lam": 1, "method": "sgd"}):
        app.window.documents.open(Request(table=table, asked=asked))
        app.settle()
        app.controller.set_view(overlays=tuple(OVERLAYS))
        app.press("Right", "End", "End")
        assert app.scene.ended and np.isfinite(app.scene.cursor.values).all()
        for index, extra in enumerate(EXTRAS):
            layout = ("explore", "debug")[index % 2]
            app.controller.set_view(
                extra=extra, layout=layout, log_cost=index > 2, surface_3d=index == 4
            )
            app.settle()
            app.controller.playback.seek(index % 3)
            app.paint()
            assert np.isfinite(app.part("cost").box).all() and "nan" not in app.status


def test_a_click_on_step_applies_what_was_typed_and_escape_takes_it_back(app):
    entry, window = app.window.settings_panel.fields["alpha"], app.window
    step = window.toolbar.widgetForAction(window.menus.actions["step"])
    for text, finish in (("0.5", None), ("0.25", Qt.Key.Key_Escape)):
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, text)
        if finish:
            QTest.keyClick(window.windowHandle(), finish)
        QTest.mouseClick(
            window.windowHandle(),
            Qt.MouseButton.LeftButton,
            pos=step.mapTo(window, step.rect().center()),
        )
        app.settle()
        assert (entry.text(), app.scene.update.alpha) == ("0.5", 0.5)


def test_the_keys_stay_with_playback_after_typing_and_swapping_plots(app):
    app.set("alpha", "0.2")
    app.press("F4")
    app.part("rows").table.setFocus()
    app.press("F3", "D")
    QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_Right)
    app.settle()
    assert app.step == 1 and QApplication.focusWidget() is app.window


def test_a_drag_pans_and_the_wheel_cannot_zoom_into_nothing(app):
    plot, (across, up) = app.part("contour"), app.part("contour").box
    app.drag_plot("contour", (6, 3), (5, 3))
    assert np.array(plot.box) == pytest.approx(np.array([np.add(across, 1), up]), abs=0.05)
    for notches in (200, -200):
        for _ in range(30):
            turn_wheel(plot.viewport(), plot.rect().center(), notches)
        app.drag(plot.viewport(), QPoint(40, 200), QPoint(40, 300))
        assert np.isfinite(plot.box).all() and (np.ptp(plot.box, axis=1) > 0).all()
