"""The exact finishing step that every solver ends with.

It works on the dual in terms of βᵢ = αᵢyᵢ, which takes the labels out of the constraints:

    minimize ½βᵀKβ − target·β   subject to   lower ≤ β ≤ upper,  Σβ = total.

With the residual r = target − Kβ, the KKT conditions say that one number b has rᵢ ≤ b wherever
βᵢ can still rise, and rᵢ ≥ b wherever it can still fall.

A point is free if its β is strictly between its bounds. Read from the outside in: `finish` builds
the Solution, `settle` chooses blocks of points, `active_set` solves one block, and `factor` does
its linear algebra. They all work on the `State` in `state`.
"""
