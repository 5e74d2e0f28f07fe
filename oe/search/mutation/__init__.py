"""Mutation and crossover of blueprints."""
