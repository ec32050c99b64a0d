// The GPU's kernels. The methods of kernel.Device say what each computes, and
// ../portable.go gives the same arithmetic in Go. Every parameter takes whole 64-bit words.

#define KERNEL extern "C" __global__ void
typedef long long Int;

struct Mat {
  float *data;
  int rows, cols;
  Int stride;
  __device__ float &operator()(Int i, Int j) const { return data[i * stride + j]; }
};

struct Span {
  Int start, len;
};

constexpr int warp = 32;
constexpr float impossible = -1e30f, lowest = -3.402823466e38f;

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// ELEMENT names the thread's element (i, j) of m, and ROW its warp's row i.
#define ELEMENT(m)                                                      \
  const int i = thread() / unsigned(m.cols), j = thread() - i * m.cols; \
  if (i >= m.rows) return
#define ROW(m)                                             \
  const int i = thread() / warp, lane = threadIdx.x % warp; \
  if (i >= m.rows) return

// Reductions give all their threads the result, and combine in a fixed order.

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};

struct Max {
  template <class T> __device__ T operator()(T a, T b) const { return a > b ? a : b; }
};

template <int lanes = warp, class T, class Op> __device__ T across(T x, Op op) {
  for (int step = lanes / 2; step > 0; step /= 2) x = op(x, __shfl_xor_sync(~0u, x, step));
  return x;
}

template <class T, class Op> __device__ T acrossBlock(T x, Op op) {
  __shared__ T parts[warp];
  x = across(x, op);
  __syncthreads();
  if (threadIdx.x % warp == 0) parts[threadIdx.x / warp] = x;
  __syncthreads();
  x = parts[0];
  for (int w = 1; w < blockDim.x / warp; w++) x = op(x, parts[w]);
  return x;
}

// Rows.

__device__ float exponential(float x) { return x <= -60 ? 0 : expf(x); }
__device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

KERNEL clear(Mat y) { ELEMENT(y); y(i, j) = 0; }
KERNEL copy(Mat y, Mat x) { ELEMENT(y); y(i, j) = x(i, j); }
KERNEL scale(Mat y, Mat x, double a) { ELEMENT(y); y(i, j) = float(a) * x(i, j); }
KERNEL scaleRows(Mat y, Mat x, Mat a) { ELEMENT(y); y(i, j) = a(i, 0) * x(i, j); }
KERNEL add(Mat z, Mat x, Mat y) { ELEMENT(z); z(i, j) = x(i, j) + y(i, j); }
KERNEL tanhOf(Mat y, Mat x) { ELEMENT(y); y(i, j) = tanhf(x(i, j)); }
KERNEL tanhGrad(Mat dx, Mat dy, Mat y) { ELEMENT(dx); dx(i, j) = dy(i, j) * (1 - y(i, j) * y(i, j)); }
KERNEL wherePositive(Mat y, Mat x, Mat test) { ELEMENT(y); y(i, j) = test(i, j) <= 0 ? 0 : x(i, j); }
KERNEL gather(Mat y, Mat x, const Int *index) { ELEMENT(y); y(i, j) = x(index[i], j); }

KERNEL scatterAdd(Mat x, Mat y, const Int *starts, const Int *sources) {
  ELEMENT(x);
  const Int first = starts[i], last = starts[i + 1];
  if (first == last) return;
  float sum = x(i, j);
#pragma unroll 4
  for (Int k = first; k < last; k++) sum += y(sources[k], j);
  x(i, j) = sum;
}

KERNEL shares(Mat x, Mat y) {
  ELEMENT(x);
  const float logit = x(i, j), odds = expf(logit < -40 ? -40 : logit > 40 ? 40 : logit);
  y(i, 0) = odds / (1 + odds), y(i, 1) = 1 / (1 + odds);
}

KERNEL addDots(Mat sums, Mat x, Mat y, double gain) {
  ROW(x);
  float sum = 0;
  for (int j = lane; j < x.cols; j += warp) sum += x(i, j) * y(i, j);
  sum = across(sum, Sum());
  if (lane == 0) sums(i, 0) += float(gain) * sum;
}

KERNEL dropout(Mat y, Mat x, Int seed, double limit, double gain) {
  ELEMENT(y);
  unsigned h = unsigned(seed) + thread();
  h = (h ^ h >> 15) * 0x85ebca6bu;
  h = (h ^ h >> 15) * 0xc2b2ae35u;
  y(i, j) = float(h >> 8) > float(limit) ? x(i, j) * float(gain) : 0;
}

KERNEL cell(Mat h, Mat c, Mat before, Mat gates) {
  ELEMENT(h);
  float *g = &gates(i, j);
  const int n = h.cols;
  const float input = sigmoid(g[0]), forget = sigmoid(g[n]), candidate = tanhf(g[2 * n]), output = sigmoid(g[3 * n]);
  const float state = forget * before(i, j) + input * candidate;
  g[0] = input, g[n] = forget, g[2 * n] = candidate, g[3 * n] = output;
  c(i, j) = state, h(i, j) = output * tanhf(state);
}

KERNEL cellGrad(Mat dc, Mat dh, Mat c, Mat before, Mat gates) {
  ELEMENT(dh);
  float *g = &gates(i, j);
  const int n = dh.cols;
  const float input = g[0], forget = g[n], candidate = g[2 * n], output = g[3 * n];
  const float squashed = tanhf(c(i, j)), dHidden = dh(i, j), last = before(i, j);
  const float d = dc(i, j) + dHidden * output * (1 - squashed * squashed);
  dc(i, j) = d * forget;
  g[0] = d * candidate * input * (1 - input);
  g[n] = d * last * forget * (1 - forget);
  g[2 * n] = d * input * (1 - candidate * candidate);
  g[3 * n] = dHidden * squashed * output * (1 - output);
}

__device__ float even(float x, float c0, float c1, float c2, float c3, float c4) {
  const float s = fminf(x * x, 36);
  return c0 + s * (c1 + s * (c2 + s * (c3 + s * c4)));
}

KERNEL gelu(Mat y, Mat x, double c0, double c1, double c2, double c3, double c4) {
  ELEMENT(y);
  const float in = x(i, j);
  y(i, j) = in * sigmoid(in * even(in, c0, c1, c2, c3, c4));
}

KERNEL geluGrad(Mat d, Mat x, double c0, double c1, double c2, double c3, double c4) {
  ELEMENT(d);
  const float in = x(i, j), share = sigmoid(in * even(in, c0, c1, c2, c3, c4));
  d(i, j) *= share + in * even(in, c0, 3 * c1, 5 * c2, 7 * c3, 9 * c4) * share * (1 - share);
}

struct Moments {
  float mean, scale;
  __device__ float standard(float x) const { return (x - mean) * scale; }
};

__device__ Moments momentsOf(Mat x, int i, int lane, float epsilon) {
  float sum = 0, squares = 0;
  for (int j = lane; j < x.cols; j += warp) sum += x(i, j);
  const float mean = across(sum, Sum()) / x.cols;
  for (int j = lane; j < x.cols; j += warp) squares += (x(i, j) - mean) * (x(i, j) - mean);
  return {mean, 1 / sqrtf(across(squares, Sum()) / x.cols + epsilon)};
}

KERNEL normalize(Mat y, Mat x, Mat affine, double epsilon) {
  ROW(x);
  const Moments m = momentsOf(x, i, lane, epsilon);
  for (int j = lane; j < x.cols; j += warp) y(i, j) = m.standard(x(i, j)) * affine(0, j) + affine(1, j);
}

// Each row of parts gets that row's share of the gradients of the gain, then of the bias.
KERNEL normalizeGrad(Mat d, Mat parts, Mat x, Mat affine, double epsilon) {
  ROW(x);
  const Moments m = momentsOf(x, i, lane, epsilon);
  float sum = 0, along = 0;
  for (int j = lane; j < x.cols; j += warp) {
    const float scaled = d(i, j) * affine(0, j);
    sum += scaled, along += scaled * m.standard(x(i, j));
  }
  sum = across(sum, Sum()), along = across(along, Sum());
  for (int j = lane; j < x.cols; j += warp) {
    const float standard = m.standard(x(i, j)), dy = d(i, j), gain = affine(0, j);
    parts(i, j) = dy * standard, parts(i, x.cols + j) = dy;
    d(i, j) = (dy * gain - (sum + along * standard) / x.cols) * m.scale;
  }
}

// A block of 1024 threads takes 8 columns.
KERNEL addRows(Mat sums, Mat x) {
  __shared__ float parts[128][8];
  const int column = threadIdx.x % 8, first = threadIdx.x / 8, j = blockIdx.x * 8 + column;
  float sum = 0;
#pragma unroll 4
  for (int i = first; j < x.cols && i < x.rows; i += 128) sum += x(i, j);
  parts[first][column] = sum;
  for (int half = 64; half > 0; half /= 2) {
    __syncthreads();
    if (first < half) parts[first][column] += parts[first + half][column];
  }
  if (first == 0 && j < x.cols) sums(j / sums.cols, j % sums.cols) += parts[0][column];
}

// Products.

// pair rounds two numbers to bfloat16, the first into the low half.
__device__ unsigned pair(float low, float high) {
  unsigned both;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(high), "f"(low));
  return both;
}

// mma adds a 16×16 by 16×8 product to sums, each spread over a warp as the PTX manual says.
__device__ void mma(float (&sums)[4], unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
}

struct Transfer {
  Mat to, from;
  Int perWord, transposed;
};

KERNEL transfer(Transfer first, Transfer second) {
  const Transfer t = blockIdx.y == 0 ? first : second;
  ELEMENT(t.to);
  const int row = t.transposed ? j : i, col = t.transposed ? i : j;
  const float x = row < t.from.rows && col < t.from.cols ? t.from(row, col) : 0;
  if (t.perWord == 1)
    t.to(i, j) = x;
  else
    reinterpret_cast<unsigned short *>(&t.to(i, 0))[j] = pair(x, 0);
}

// eight rounds the elements of a row from column k on, with zeros past its end.
template <bool aligned> __device__ uint4 eight(Mat a, int i, int k) {
  if (aligned) {
    const float4 *x = reinterpret_cast<const float4 *>(&a(i, k));
    const float4 low = x[0], high = x[1];
    return {pair(low.x, low.y), pair(low.z, low.w), pair(high.x, high.y), pair(high.z, high.w)};
  }
  const auto two = [=](int j) { return pair(j < a.cols ? a(i, j) : 0, j + 1 < a.cols ? a(i, j + 1) : 0); };
  return {two(k), two(k + 2), two(k + 4), two(k + 6)};
}

// multiplyRows sets the rows of c from top on to init + a·bᵀ, where b is in bfloat16 and a is
// rounded on the way. A block takes 32×32 of c, and its 8 warps share out the sum. Each
// thread reads 8 neighbours along it, which only reorders the terms, alike for a and b.
template <bool aligned> __device__ void multiplyRows(Mat c, Mat a, Mat b, Mat init, int top) {
  __shared__ float parts[8][32][40];
  const int part = threadIdx.x / warp, group = threadIdx.x % warp / 4, member = threadIdx.x % 4;
  const int row = top + blockIdx.x * 32, col = blockIdx.y * 32;
  float sums[2][4][4] = {};
#pragma unroll 2
  for (int first = part * 32; first < a.cols; first += 8 * 32) {
    const int k = first + 8 * member;
    uint4 left[4] = {}, right[4] = {};
#pragma unroll
    for (int n = 0; n < 4; n++) {
      if (k >= a.cols) continue;
      // Rows past the end repeat the last, and their sums are dropped.
      left[n] = eight<aligned>(a, min(row + 8 * n + group, a.rows - 1), k);
      right[n] = *reinterpret_cast<const uint4 *>(&b(min(col + 8 * n + group, b.rows - 1), k / 2));
    }
#pragma unroll
    for (int at = 0; at < 8; at++) {
      const uint4 upper = left[at / 4 * 2], lower = left[at / 4 * 2 + 1], r = right[at % 4];
      mma(sums[at / 4][at % 4], upper.x, lower.x, upper.y, lower.y, r.x, r.y);
      mma(sums[at / 4][at % 4], upper.z, lower.z, upper.w, lower.w, r.z, r.w);
    }
  }
#pragma unroll
  for (int at = 0; at < 32; at++)
    parts[part][at / 16 * 16 + at % 4 / 2 * 8 + group][at / 4 % 4 * 8 + 2 * member + at % 2] = sums[at / 16][at / 4 % 4][at % 4];
  __syncthreads();
  const int j = threadIdx.x % warp;
  for (int i = part; i < 32 && row + i < c.rows && col + j < c.cols; i += 8) {
    float sum = init.data ? init(row + i, col + j) : 0;
    for (int p = 0; p < 8; p++) sum += parts[p][i][j];
    c(row + i, col + j) = sum;
  }
}

KERNEL __launch_bounds__(256) multiply(Mat c, Mat a, Mat b, Mat init, Int top) { multiplyRows<false>(c, a, b, init, top); }
KERNEL __launch_bounds__(256) multiplyAligned(Mat c, Mat a, Mat b, Mat init, Int top) { multiplyRows<true>(c, a, b, init, top); }

// Attention. A block takes one head of one sequence, through views of its own part.

struct Layout {
  const Span *queries, *memory;
  Int width;

  __device__ static Mat part(Mat m, Span rows, int stride, int cols) {
    return {m.data ? &m(rows.start, blockIdx.y * stride) : nullptr, int(rows.len), cols, m.stride};
  }
  __device__ Mat ofQueries(Mat m) const { return part(m, queries[blockIdx.x], m.cols / gridDim.y, m.cols / gridDim.y); }
  __device__ Mat ofMemory(Mat m) const { return part(m, memory[blockIdx.x], m.cols / gridDim.y, m.cols / gridDim.y); }
  __device__ Mat ofWeights(Mat m) const { return part(m, queries[blockIdx.x], width, memory[blockIdx.x].len); }
  __device__ Mat ofMask(Mat m) const { return part(m, queries[blockIdx.x], 0, memory[blockIdx.x].len); }
};

template <int lanes> __device__ void scoreBy(Mat s, Mat x, Mat memory, Mat mask) {
  for (int first = 0; first < s.rows * s.cols; first += blockDim.x / lanes) {
    const int at = first + threadIdx.x / lanes, i = at / s.cols, j = at % s.cols;
    float sum = 0;
    if (i < s.rows) {
#pragma unroll 6
      for (int k = threadIdx.x % lanes; k < x.cols; k += lanes) sum += x(i, k) * memory(j, k);
    }
    sum = across<lanes>(sum, Sum());
    if (i < s.rows && threadIdx.x % lanes == 0) s(i, j) = sum + (mask.data ? mask(i, j) : 0);
  }
}

// score sets s = x·memoryᵀ + mask. The longer the rows, the more threads share a product.
__device__ void score(Mat s, Mat x, Mat memory, Mat mask) {
  x.cols < 128 ? scoreBy<8>(s, x, memory, mask) : scoreBy<warp>(s, x, memory, mask);
  __syncthreads();
}

// mix sets out = weights·in, where the weight (i, k) lies at i·row + k·step.
__device__ void mix(Mat out, const float *weights, Int row, Int step, Mat in) {
  for (int at = threadIdx.x; at < out.rows * out.cols; at += blockDim.x) {
    const int i = at / out.cols, j = at % out.cols;
    float sum = 0;
#pragma unroll 8
    for (int k = 0; k < in.rows; k++) sum += weights[i * row + k * step] * in(k, j);
    out(i, j) = sum;
  }
}

KERNEL __launch_bounds__(1024) attend(Mat out, Mat weights, Mat queries, Mat keys, Mat values, Mat mask, Layout l, double gain) {
  const Mat w = l.ofWeights(weights);
  score(w, l.ofQueries(queries), l.ofMemory(keys), l.ofMask(mask));
  const int lane = threadIdx.x % warp;
  for (int i = threadIdx.x / warp; i < w.rows; i += blockDim.x / warp) {
    float top = lowest, sum = 0;
    for (int j = lane; j < w.cols; j += warp) top = Max()(top, w(i, j));
    top = across(top, Max());
    for (int j = lane; j < w.cols; j += warp) sum += exponential((w(i, j) - top) * float(gain));
    sum = across(sum, Sum());
    for (int j = lane; j < w.cols; j += warp) w(i, j) = exponential((w(i, j) - top) * float(gain)) / sum;
    for (int j = w.cols + lane; !out.data && j < l.width; j += warp) w(i, j) = 0;
  }
  __syncthreads();
  if (out.data) mix(l.ofQueries(out), w.data, w.stride, 1, l.ofMemory(values));
}

KERNEL __launch_bounds__(1024) attendGrad(Mat dQueries, Mat dScores, Mat dOut, Mat weights, Mat keys, Mat values, Layout l, double gain) {
  const Mat d = l.ofWeights(dScores), w = l.ofWeights(weights);
  if (dOut.data) score(d, l.ofQueries(dOut), l.ofMemory(values), Mat{});
  const int lane = threadIdx.x % warp;
  for (int i = threadIdx.x / warp; i < w.rows; i += blockDim.x / warp) {
    float mean = 0;
    for (int j = lane; j < w.cols; j += warp) mean += d(i, j) * w(i, j);
    mean = across(mean, Sum());
    for (int j = lane; j < w.cols; j += warp) d(i, j) = (d(i, j) - mean) * w(i, j) * float(gain);
  }
  __syncthreads();
  mix(l.ofQueries(dQueries), d.data, d.stride, 1, l.ofMemory(keys));
}

KERNEL __launch_bounds__(1024) spread(Mat memory, Mat weights, Mat queries, Layout l) {
  const Mat w = l.ofWeights(weights);
  if (w.rows > 0) mix(l.ofMemory(memory), w.data, 1, w.stride, l.ofQueries(queries));
}

KERNEL remember(Mat newKeys, Mat newValues, Mat keys, Mat values, const Int *rows) {
  ELEMENT(newKeys);
  keys(rows[i], j) = newKeys(i, j), values(rows[i], j) = newValues(i, j);
}

// Classes. A block takes one row of logits.

struct Softmax {
  float top, sum;
  __device__ float of(float logit) const { return exponential(logit - top) / sum; }
};

__device__ Softmax softmaxOf(float *row, int n, Span span, const Int *banned) {
  for (int k = threadIdx.x; k < span.len; k += blockDim.x) row[banned[span.start + k]] = impossible;
  __syncthreads();
  float top = lowest, sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) top = Max()(top, row[j]);
  top = acrossBlock(top, Max());
  for (int j = threadIdx.x; j < n; j += blockDim.x) sum += exponential(row[j] - top);
  return {top, acrossBlock(sum, Sum())};
}

__device__ float settle(float *terms, int n, double p) {
  const double weight = terms[0];
  if (n == 1) {
    terms[0] = -weight * log(p + 1e-30);
    return weight;
  }
  const double share = terms[1], mixed = share * p + terms[2] + 1e-20;
  terms[0] = -weight * log(mixed), terms[1] = -weight * p / mixed, terms[2] = -weight / mixed;
  return weight * share * p / mixed;
}

KERNEL crossEntropyGrad(Mat logits, Mat terms, const Int *targets, const Span *spans, const Int *banned) {
  __shared__ float weight;
  const int i = blockIdx.x, target = targets[i], n = logits.cols;
  float *row = &logits(i, 0);
  const Softmax s = softmaxOf(row, n, spans[i], banned);
  if (threadIdx.x == 0) weight = settle(&terms(i, 0), terms.cols, target < n ? exp(double(row[target] - s.top)) / s.sum : 0);
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += blockDim.x) row[j] = target < n ? weight * (s.of(row[j]) - (j == target)) : 0;
}

struct Choice {
  int of;
  float p;
};

// rank orders classes by logit, and equal ones by the lower class. It is never 0.
__device__ unsigned long long rank(float logit, int of) {
  const unsigned bits = __float_as_uint(logit);
  return (unsigned long long)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | ~unsigned(of);
}

KERNEL likeliest(Mat logits, const Int *starts, const Span *spans, const Int *banned, const Int *asked, Choice *choices, Int k) {
  const int i = blockIdx.x, n = logits.cols;
  float *row = &logits(i, 0);
  const Softmax s = softmaxOf(row, n, spans[i], banned);
  unsigned long long last = ~0ull;
  for (int place = 0; place < k; place++) {
    unsigned long long best = 0;
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      if (rank(row[j], j) < last) best = Max()(best, rank(row[j], j));
    last = acrossBlock(best, Max());
    const int of = ~unsigned(last);
    if (threadIdx.x == 0) choices[starts[i] + place] = last ? Choice{of, s.of(row[of])} : Choice{};
  }
  for (Int at = starts[i] + k + threadIdx.x; at < starts[i + 1]; at += blockDim.x)
    choices[at] = {int(asked[at]), asked[at] < n ? s.of(row[asked[at]]) : 0};
}

// Updates. A block takes one piece.

struct Piece {
  float *value, *grad, *first, *second;
  Int len;
};

KERNEL sumSquares(const Piece *pieces, float *sums) {
  const Piece p = pieces[blockIdx.x];
  float sum = 0;
#pragma unroll 8
  for (int k = threadIdx.x; k < p.len; k += blockDim.x) sum += p.grad[k] * p.grad[k];
  sum = acrossBlock(sum, Sum());
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

KERNEL adam(const Piece *pieces, double clip, double beta1, double beta2, double rate, double epsilon) {
  const Piece p = pieces[blockIdx.x];
  for (int k = threadIdx.x; k < p.len; k += blockDim.x) {
    const float grad = p.grad[k] * float(clip), square = grad * grad + 1e-30f, value = p.value[k];
    const float first = (p.first[k] - grad) * float(beta1) + grad, second = (p.second[k] - square) * float(beta2) + square;
    p.value[k] = value - float(rate) * first / (sqrtf(second) + float(epsilon));
    p.grad[k] = 0, p.first[k] = first, p.second[k] = second;
  }
}
