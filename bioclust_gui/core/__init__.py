"""Frozen values that every layer shares. Imports numpy and nothing heavier."""

VERSION = "0.2.0"
