"""Checks for the exercises: one module for each chapter, one function for each exercise.

A check takes the learner's function, tries it, and returns a `Verdict`:

    from mnist_course.exercises import chapter1 as check
    check.file_size(file_size)
"""
