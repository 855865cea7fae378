import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import pairwise
from sklearn.svm import SVC

import svm_course as svm
from svm_course import datasets
from svm_course._support.inputs import EPS

seeds = st.integers(0, 2**16)
PEERS = {
    svm.Linear(): pairwise.linear_kernel,
    svm.Polynomial(1, 0): pairwise.linear_kernel,
    svm.Polynomial(3, 0.5): lambda X, Z: pairwise.polynomial_kernel(X, Z, 3, 1, 0.5),
    svm.RBF(0.05): lambda X, Z: pairwise.rbf_kernel(X, Z, 0.05),
    svm.PoweredExponential(0.05, 1): lambda X, Z: pairwise.laplacian_kernel(X, Z, 0.05),
    svm.PoweredExponential(0.05, 2): lambda X, Z: pairwise.rbf_kernel(X, Z, 0.05),
    2 * svm.RBF(0.05) + svm.Linear() * svm.Linear(): (
        lambda X, Z: 2 * pairwise.rbf_kernel(X, Z, 0.05) + (X @ Z.T) ** 2
    ),
    svm.Pairwise(np.dot): pairwise.linear_kernel,
}
every_kernel = pytest.mark.parametrize("kernel", PEERS, ids=str)


def by_definition(X, Z, gamma, q=2):
    return np.exp(-gamma * (np.abs(X[:, None] - Z) ** q).sum(axis=2))


@every_kernel
@pytest.mark.parametrize("p", [1, 2, 8, 9, 60])
def test_every_route_to_the_values_agrees_with_scikit_learn(kernel, p):
    rng = np.random.default_rng(p)
    X, Z, beta = rng.normal(size=(70, p)), rng.normal(size=(13, p)), rng.normal(size=(13, 2))
    expected = PEERS[kernel](X, Z)
    assert kernel(X, Z) == pytest.approx(expected, rel=1e-10)
    assert kernel.against(Z)(X) == pytest.approx(expected, rel=1e-10)
    assert kernel.expand(X, Z, beta) == pytest.approx(expected @ beta, rel=1e-9)
    assert kernel.diagonal(X) == pytest.approx(PEERS[kernel](X, X).diagonal(), rel=1e-10)


@every_kernel
def test_a_grid_has_a_row_for_each_y(kernel):
    rng = np.random.default_rng(0)
    xs, ys, centers, beta = rng.random(4), rng.random(3), rng.random((5, 2)), rng.normal(size=5)
    expected = [[(kernel([[x, y]], centers) @ beta).item() for x in xs] for y in ys]
    assert kernel.expand_on_grid(xs, ys, centers, beta) == pytest.approx(np.array(expected))


@every_kernel
@pytest.mark.parametrize("p", [2, 12])
def test_inputs_are_left_alone_and_may_be_empty(kernel, p):
    X = np.random.default_rng(0).normal(size=(4, p))
    kept = X.copy()
    kernel.matrix(X, X)[:] = 0
    assert (kept == X).all()
    assert kernel(X[:0], X).shape == (0, 4) and kernel(X, X[:0]).shape == (4, 0)


def test_the_compiled_exponential_is_within_two_ulps_of_numpys():
    x = np.concatenate([np.linspace(0, 15, 200_001), np.geomspace(1e-170, 1, 1000)])
    ours, theirs = svm.RBF(1.0)([[0.0]], x[:, None])[0], np.exp(-(x * x))
    assert (np.abs(ours - theirs) <= 2 * np.spacing(theirs)).all()
    assert ours[0] == 1


@pytest.mark.parametrize("p", [1, 20])
@pytest.mark.parametrize("distance", [16, 1e3, 1e9, 1e18, 1e150, 1e200])
@pytest.mark.parametrize("kernel", [svm.RBF(1.0), svm.PoweredExponential(20, 1.5)], ids=str)
def test_distant_points_have_nothing_in_common(kernel, distance, p):
    assert kernel(np.outer([0, 1, -1], np.full(p, distance))) == pytest.approx(np.eye(3), abs=1e-99)


@given(seeds, st.sampled_from([2, 9, 40, 700]), st.integers(0, 12), st.booleans())
def test_rbf_keeps_its_digits_far_from_the_origin(seed, p, power, two_clusters):
    rng = np.random.default_rng(seed)
    sides = rng.choice([-1, 1], size=(24, 1)) if two_clusters else 1
    X = rng.normal(size=(24, p)) + sides * 10.0**power
    expected = by_definition(X, X[:15], 1 / p)
    assert svm.RBF(1 / p)(X, X[:15]) == pytest.approx(expected, rel=0, abs=100 * EPS)


@given(seeds, st.floats(0.05, 2), st.floats(0.01, 10), st.integers(1, 5))
def test_powers_up_to_two_give_kernels(seed, q, gamma, p):
    X = np.random.default_rng(seed).normal(size=(20, p))
    K = svm.PoweredExponential(gamma, q)(X)
    assert pytest.approx(by_definition(X, X, gamma, q)) == K
    assert svm.check_psd(K)


@pytest.mark.parametrize("solve", [svm.fit, svm.dual])
def test_the_third_power_is_no_kernel(solve):
    X, kernel = [[0], [0.5], [1]], svm.PoweredExponential(1, 3)
    assert svm.check_psd(kernel(X)).eigenvalues[-1] == pytest.approx(-0.0776, abs=5e-5)
    with pytest.raises(ValueError, match="not positive semidefinite"):
        solve(X, [1, 0, 1], kernel=kernel)


@pytest.mark.parametrize("solve", [svm.fit, svm.dual])
def test_the_laplacian_machine_is_scikit_learns(solve):
    X, y = datasets.moons(60)
    peer = SVC(kernel=lambda A, B: pairwise.laplacian_kernel(A, B, 0.7), tol=1e-10).fit(X, y)
    ours = solve(X, y, kernel=svm.PoweredExponential(0.7, 1))
    assert ours.decision_function(X + 0.1) == pytest.approx(
        peer.decision_function(X + 0.1), abs=1e-5
    )


@given(seeds, st.integers(1, 5), st.integers(1, 6), st.sampled_from([0, 0.3, 1, 7]))
def test_polynomial_features_multiply_out_to_the_kernel(seed, p, degree, offset):
    X = np.random.default_rng(seed).normal(size=(6, p))
    kernel, K = svm.Polynomial(degree, offset), (X @ X.T + offset) ** degree
    features = kernel.features(X)
    assert features @ features.T == pytest.approx(K, abs=1e-12 * K.max())
    count = math.comb(p + degree, degree) if offset else math.comb(p + degree - 1, degree)
    names = kernel.feature_names(list("abcde"[:p]))
    assert features.shape[1] == kernel.dimension(p) == len(set(names)) == count


def test_the_six_features_and_their_names():
    kernel, root = svm.Polynomial(2, 1), math.sqrt(2)
    assert kernel.feature_names(["u", "v"]) == ["1", "u", "v", "u^2", "u v", "v^2"]
    assert kernel.features([[2, 3]])[0] == pytest.approx([1, 2 * root, 3 * root, 4, 6 * root, 9])


def test_combinations_take_functions_and_numpy_numbers():
    X = [[1.0, 2.0], [0.0, -1.0]]
    kernel = np.float64(3) * svm.Linear() + (lambda A, B: A @ B.T)
    assert kernel(X).tolist() == [[20, -8], [-8, 4]]
    assert not kernel.proven and (svm.RBF() * svm.Linear() + svm.Linear() * 2).proven


def test_a_pairwise_kernel_combines_in_either_order():
    X, mine = [[1.0, 2.0], [0.0, -1.0]], svm.Pairwise(np.dot)
    assert (mine + svm.Linear())(X).tolist() == (svm.Linear() + mine)(X).tolist()


def test_new_points_take_the_form_of_the_training_points():
    sol = svm.fit(np.eye(2), [0, 1], kernel=svm.Pairwise(lambda x, z: x @ z))
    assert sol.predict([[0, 3]]).tolist() == [1]


def test_pairwise_takes_sets():
    shared = svm.Pairwise(lambda a, b: len(a & b))
    sol = svm.fit([{1, 2}, {1}, {3, 4}, {3}], list("aabb"), C=10, kernel=shared)
    assert sol.predict([{1, 9}, {3, 9}]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svm.RBF(0), "gamma"),
        (lambda: svm.PoweredExponential(math.nan), "gamma"),
        (lambda: svm.PoweredExponential(1, 0), "q must"),
        (lambda: svm.Polynomial(1.5), "degree"),
        (lambda: svm.Polynomial(101), "limit"),
        (lambda: svm.Polynomial(2, -1), "negative offset"),
        (lambda: svm.Polynomial(9).features(np.ones((1, 64))), "limits"),
        (lambda: svm.RBF().features(np.ones((1, 2))), "Gram matrix"),
        (lambda: -1 * svm.RBF(), "positive"),
        (lambda: svm.RBF() + "rbf", "not a kernel"),
        (lambda: svm.RBF()([[1, 2]], [[1]]), "same columns"),
        (lambda: svm.fit([[0], [1]], [0, 1], kernel=svm.RBF), "not a kernel"),
        (lambda: svm.fit([[0], [1]], [0, 1], kernel=lambda X, Z: 1.0), "Pairwise"),
        (lambda: svm.Pairwise(lambda x, z: math.inf)(["a"]), "infinity"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_constants_and_powers_build_the_polynomial_kernel():
    X = np.random.default_rng(0).normal(size=(6, 3))
    assert ((2 + svm.Linear()) ** 3)(X) == pytest.approx((2 + X @ X.T) ** 3)
    assert sum([svm.Linear(), svm.Linear()])(X) == pytest.approx(2 * X @ X.T)
    with pytest.raises(ValueError, match="positive"):
        svm.Linear() + -1
