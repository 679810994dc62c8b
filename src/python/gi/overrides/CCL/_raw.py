# SPDX-License-Identifier: LGPL-3.0-or-later
"""The library as introspection gives it, without the overrides."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from gi.module import get_introspection_module

if TYPE_CHECKING:
    from gi.repository import CCL as Raw
else:
    Raw = get_introspection_module("CCL")


def get_number(wrapper: Raw.Wrapper, param: int, kind: Raw.Info) -> int:
    data = wrapper.get_info_bytes(None, param, kind).get_data()
    return int.from_bytes(data, sys.byteorder, signed=True)
