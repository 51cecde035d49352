"""Pictures, widgets and curves. Import each from its own module.

A picture is a pure function from data to an SVG string. A widget owns some state and redraws its
pictures when that state changes. Nothing that computes imports this package.
"""
