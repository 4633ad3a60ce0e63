"""A tracker with no pretrained part, which generates or copies each slot's value from the whole history."""

from reparley.tasks.state.trade.model import Trade as Trade
