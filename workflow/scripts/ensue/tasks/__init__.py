"""What a dataset asks of a model. Each task is one file here, and an entry of `TASKS`."""

from ensue.errors import EnsueError
from ensue.tasks.binary import BINARY
from ensue.tasks.graded import GRADED
from ensue.tasks.ranked import RANKED
from ensue.tasks.task import Task

__all__ = ["BINARY", "GRADED", "RANKED", "TASKS", "Task", "task_named", "task_of_record"]

TASKS: dict[str, Task] = {task.name: task for task in (RANKED, BINARY, GRADED)}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise EnsueError(f"There is no task '{name}'. Choose among {', '.join(TASKS)}.")
    return TASKS[name]


def task_of_record(stated: str, candidates: int) -> Task:
    """The task of an item or a prediction. Nothing else may tell a task by the number of candidates.

    Stories and pairs are stored without their task, as writing it now would make every trained model stale.
    Any other task must be stated.
    """
    if stated:
        return task_named(stated)
    return BINARY if candidates == 1 else RANKED
