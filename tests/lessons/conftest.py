"""A claim's test is named after its scene's title, in a file named after its lesson, and is handed that scene."""

import pytest

from boundary_lab.formats.course import course
from lessons.measures import Shown, claim_file, claim_name


@pytest.fixture
def scene(request):
    (lesson,) = (lesson for key, lesson in course().items() if claim_file(key) == request.path.name)
    (found,) = (scene for scene in lesson.scenes if claim_name(scene) == request.node.name)
    return found


@pytest.fixture
def start(scene):
    return Shown(scene.document)


@pytest.fixture
def outcome(scene):
    return Shown(scene.outcome)
