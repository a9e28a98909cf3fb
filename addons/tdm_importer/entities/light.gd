extends "bases/switched_light.gd"
## A light that shines in all directions.
