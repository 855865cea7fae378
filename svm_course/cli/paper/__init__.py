"""What goes on paper: exams and handouts."""
