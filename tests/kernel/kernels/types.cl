/* Parameters whose types only a compiler can explain. */

#ifndef REAL
#define REAL float
#endif

typedef REAL scalar_t;
typedef scalar_t real_t;
typedef signed char small_t;
typedef unsigned long count_t;
typedef float3 point_t;
typedef half stored_t;
typedef global const real_t *input_t;

enum mode { SLOW, FAST };
typedef enum { DOWN = -1, UP = 1 } Direction;

typedef struct
{
  float3 at, tint;
  float power;
} Lamp;

union cell
{
  char bytes[6];
  short number;
};

struct large
{
  int values[20000];
};

typedef struct hidden Hidden;

kernel void numbers (global float *out, real_t r, small_t s, count_t c, enum mode m, Direction d,
                     point_t p)
{
  out[0] = r;
  out[1] = s;
  out[2] = c;
  out[3] = m;
  out[4] = d;
  out[5] = p.z;
}

kernel void lamp (global float *out, Lamp l)
{
  out[0] = l.tint.x;
  out[1] = l.power;
}

kernel void cell (global float *out, union cell c)
{
  out[0] = c.number;
}

kernel void pointers (global real_t *out, input_t in, constant Lamp *lamps, global stored_t *halves,
                      global struct large *large, global Hidden *hidden)
{
  out[0] = in[1] + lamps[0].power + vload_half (0, halves) + large->values[19999];
}
