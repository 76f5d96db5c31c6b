"""Asks a yes-or-no question of every reply, through a judge that is checked first."""
