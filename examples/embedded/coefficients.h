/* SPDX-License-Identifier: LGPL-3.0-or-later */

#define SQUARE 1
#define LINEAR 2
#define CONSTANT 3
