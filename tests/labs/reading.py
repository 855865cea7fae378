"""What the tests read off a lab's finished picture."""


def text(lab, name):
    """A readout, as it is written."""
    return lab.finish().readouts[name][0]


def reading(lab, name):
    """The number that a readout starts with."""
    return float(text(lab, name).split()[0].replace("−", "-").rstrip("%°"))


def lights(lab):
    """For each readout that has a light, whether it is green."""
    return [ok for _, ok in lab.finish().readouts.values() if ok is not None]


def marked(lab, label):
    """The positions of the mark that has this label in the legend."""
    return next(mark.xy for mark in lab.finish().legend() if mark.label == label)
