"""Runs training from the editor, on a thread that waits for the workers so that the window keeps responding."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.movement import Movement
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.editor.model.workbench import Workbench
from oe.search.objective import Objective
from oe.search.training.run import Training, TrainingConfig, TrainingResult
from oe.search.workers import Workers
from oe.tasks.scenarios import ScenarioSource


class TrainingJob:
    def __init__(
        self, bench: Workbench, scenario_for: Callable[[], ScenarioSource], notify: Callable[[str, bool], None]
    ) -> None:
        self._bench, self._scenario_for, self._notify = bench, scenario_for, notify
        self.config, self.result = Setting(TrainingConfig()), ""
        self.objective: Objective | None = None  # In place of the goal.
        self.training: Training | None = None  # The latest, finished or not.
        self.workers, self._thread, self._trained_history = Workers(), ThreadPoolExecutor(1), bench.history
        self._running: Future[TrainingResult] | None = None

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def start(self) -> None:
        blueprint = self._bench.history.present
        config = self.config.value.changed(element=blueprint.movement.lab.element)
        self.workers, self._trained_history = Workers(), self._bench.history
        try:
            self.training = Training(blueprint, config, self._scenario_for(), self.workers, self.objective)
        except InputError as error:
            self._notify(str(error), False)
            return
        self._running, self.result = self._thread.submit(self.training.run), ""

    def cancel(self) -> None:
        self.workers.close()
        self._running = None

    def tick(self) -> None:
        """Apply a finished result as one undo step, after any gesture. Opening another creature cancels it."""
        if self._trained_history is not self._bench.history:
            self.cancel()
            self.training, self.result, self._trained_history = None, "", self._bench.history
        running, training = self._running, self.training
        if running is None or training is None or not running.done() or self._bench.history.drafting:
            return
        self.cancel()
        try:
            result = running.result()
        except InputError as error:
            self._notify(str(error), False)
            return
        if result.won:
            self._bench.apply(lambda blueprint: self.with_result(blueprint, result.movement))
        self.result = result.sentence(training.unit)
        self.config.apply(lambda config: config.changed(seed=config.seed + 1))
        self._notify(self.result, result.won)

    def with_result(self, blueprint: Blueprint, learned: Movement) -> Blueprint:
        """`blueprint` with only the trained values replaced, so that edits made during training stay."""
        if self.training and self.training.config.controller == "automatic":
            return blueprint.changed(movement=blueprint.movement.changed(skills=learned.skills))
        movement = blueprint.movement.changed(actuators=learned.actuators, hidden=learned.hidden, wires=learned.wires)
        lost = {actuator.joint.part for actuator in learned.actuators} - {part.id for part in blueprint.parts}
        return blueprint.changed(movement=movement.without(lost))

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()
