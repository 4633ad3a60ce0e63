"""Simulating dialogues in batches, against one at a time with the same models.

    OMP_NUM_THREADS=1 python -m benchmarks.simulation MODEL [--together 100] [--alone 10]

The goals are those that the model keeps. Each way starts with nothing remembered.
"""

from argparse import ArgumentParser
from time import process_time

import reparley
from reparley.tasks.agent.examining import agent_model
from reparley.tasks.agent.interaction import interact
from reparley.training.hardware import predicting


def timed(model, batches):
    """The dialogues, and their turns of the user's for each CPU-second."""
    user, agent = model.stage("user"), model.agent
    user.written.clear()
    agent.written.clear()
    began = process_time()
    with predicting(model.settings):
        talks = [talk for goals in batches for talk in interact(user, agent, goals)]
    return talks, sum(len(talk.steps) for talk in talks) / (process_time() - began)


def measure(folder, together, alone):
    model = agent_model(reparley.load(folder))
    goals = model.stage("user").labels.goals[:together]
    timed(model, [goals[:1]])  # The weights are read from disk when they are first used.
    batched, fast = timed(model, [goals])
    single, slow = timed(model, [[goal] for goal in goals[:alone]])
    same = sum(one.texts == other.texts for one, other in zip(single, batched, strict=False))
    return {"batched": fast, "one at a time": slow, "ratio": fast / slow, "same dialogues": same / len(single)}


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--together", type=int, default=100)
    parser.add_argument("--alone", type=int, default=10)
    given = parser.parse_args()
    for name, figure in measure(given.model, given.together, given.alone).items():
        print(f"{name:16}{figure:8.2f}")
