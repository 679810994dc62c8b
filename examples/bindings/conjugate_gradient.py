#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
# Solves A x = 1 by conjugate gradients. A is in compressed sparse rows, and is the matrix of
# Poisson's equation on a square grid. The argument is the side of that grid.

import sys

import gi
import numpy as np

gi.require_version("CCL", "3")
from gi.repository import CCL  # noqa: E402

# A row has five entries: a point and its neighbours. One beyond the edge has the value 0.
side = int(sys.argv[1]) if sys.argv[1:] else 256
points = np.pad(np.arange(side * side).reshape(side, side), 1, constant_values=-1)
near = np.dstack([np.roll(points, k)[1:-1, 1:-1] for k in (0, 1, -1, side + 2, -side - 2)])
values = np.array([4, -1, -1, -1, -1], np.float32) * (near >= 0)
csr, b = (np.arange(0, near.size + 1, 5), near.clip(0), values), np.ones(side * side, np.float32)

queue = CCL.Queue.new_default()
row, col, a = (CCL.Whole(CCL.Array.new_copy(queue, host)) for host in csr)
x, r, p, q = (CCL.Array.new_copy(queue, host) for host in (0 * b, b, b, b))
rr = CCL.sum("r[i] * r[i]", r=r)
while rr > 1e-10 * b.size:
    t = rr / CCL.sum("float s = 0; for (int k = row[i]; k < row[i + 1]; k++) s += a[k] * p[col[k]];"
                     "q[i] = s; p[i] * q[i]", row=row, col=col, a=a, p=p, q=q)
    old, rr = rr, CCL.sum("x[i] += t * p[i]; r[i] -= t * q[i]; r[i]*r[i]", x=x, r=r, p=p, q=q, t=t)
    CCL.each("p[i] = r[i] + beta * p[i]", p=p, r=r, beta=rr / old)

print(f"{b.size} unknowns, peak {np.asarray(x).max():.5g}")
