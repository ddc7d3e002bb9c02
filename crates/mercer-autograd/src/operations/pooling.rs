//! The maximum or the mean of each window, channel by channel.

use mercer_linalg::network::Buffer;
use mercer_linalg::threads::job_size;

use super::convolution::IMAGES;
use super::reduction::is_greater;
use crate::loops::{add_to, each};
use crate::{Backward, Error, Float, Operation, Tensor, Window};

/// The windows of one image.
struct Windows {
    /// The shape of the result.
    shape: [usize; 4],
    /// The size of one image of the input, and of one row.
    image: usize,
    row: usize,
    window: Window,
    /// For each position down, and each across, the offsets that it reads inside the image.
    reads: [Vec<Vec<usize>>; 2],
}

/// The positions of `window` if the last may hang over the edge, though not start beyond it.
fn covering_positions(window: Window, image: [usize; 2]) -> Option<[usize; 2]> {
    let widened = |axis: usize| image[axis].checked_add(window.stride[axis].checked_sub(1)?);
    let positions = window.positions([widened(0)?, widened(1)?])?;
    let starts = |axis: usize| (image[axis] + window.padding[axis]).div_ceil(window.stride[axis]);
    Some([0, 1].map(|axis| positions[axis].min(starts(axis)))).filter(|_| !image.contains(&0))
}

/// Where a window stops on an image of this size.
type Positions = fn(Window, [usize; 2]) -> Option<[usize; 2]>;

const INSIDE: Positions = |window, image| window.positions(image);

impl Windows {
    fn new(shape: &[usize], window: Window, positions: Positions) -> Result<Self, Error> {
        let &[images, rows, columns, channels @ (1..)] = shape else {
            return Err(Error::shape("pooling", IMAGES, shape));
        };
        let bad_window = || Error::Window { operation: "pooling", window, shape: shape.into() };
        let is_small = (0..2).all(|axis| {
            window.padding[axis] <= window.size[axis] / 2 && window.size[axis] < 1 << 16
        });
        let positions =
            positions(window, [rows, columns]).filter(|_| is_small).ok_or_else(bad_window)?;
        let reads =
            [(0, rows, columns * channels), (1, columns, channels)].map(|(axis, len, step)| {
                let inside = |position: usize| -> Vec<_> {
                    let taps = (0..window.size[axis])
                        .map(|tap| position * window.stride[axis] + tap * window.dilation[axis]);
                    let places = taps.filter_map(|place| place.checked_sub(window.padding[axis]));
                    places.filter(|&place| place < len).map(|place| place * step).collect()
                };
                (0..positions[axis]).map(inside).collect::<Vec<_>>()
            });
        if reads.iter().flatten().any(Vec::is_empty) {
            return Err(bad_window());
        }
        let (shape, row) = ([images, positions[0], positions[1], channels], columns * channels);
        Ok(Self { shape, image: rows * row, row, window, reads })
    }

    /// The size of one row of the result.
    fn line(&self) -> usize {
        self.shape[2] * self.shape[3]
    }

    /// Calls `visit` with each pixel's offset in row `line` of the result, and each offset that it
    /// reads from the start of that row's image.
    #[inline(always)]
    fn visit(&self, line: usize, mut visit: impl FnMut(usize, usize)) {
        for down in &self.reads[0][line % self.shape[1]] {
            for (pixel, across) in self.reads[1].iter().enumerate() {
                across.iter().for_each(|across| visit(pixel * self.shape[3], down + across));
            }
        }
    }

    /// The gradient at `x`: zeros, and then `add` with each image and its number.
    fn spread<T: Float>(&self, x: &Tensor<T>, add: impl Fn(&mut [T], usize) + Sync) -> Tensor<T> {
        let group = job_size(self.shape[0], self.image);
        x.build_like(|out| {
            each(
                (0..).step_by(group).zip(out.chunks_mut(group * self.image)),
                #[inline(always)]
                |(first, out)| {
                    for (number, image) in (first..).zip(out.chunks_mut(self.image)) {
                        image.fill(T::ZERO);
                        add(image, number);
                    }
                },
            );
        })
    }
}

struct MaxPool {
    window: Window,
    positions: Positions,
    /// Where in its image each maximum was first found.
    places: Buffer<u32>,
}

impl Windows {
    /// The maxima of row `line` of the result and their places, as if the stride across were 1.
    /// That makes each tap one long loop, however few the channels.
    #[inline(always)]
    fn maxima<T: Float>(&self, line: usize, x: &[T], best: &mut [T], places: &mut [u32]) {
        let (Window { size, padding, dilation, .. }, channels) = (self.window, self.shape[3]);
        best.fill(T::from_f64(f64::NEG_INFINITY));
        places.fill(u32::MAX);
        for &row in &self.reads[0][line % self.shape[1]] {
            for tap in 0..size[1] {
                let (ahead, behind) = (tap * dilation[1] * channels, padding[1] * channels);
                let from = ahead.saturating_sub(behind).min(self.row);
                let to = behind.saturating_sub(ahead).min(best.len());
                let len = (self.row - from).min(best.len() - to);
                let (x, best, places) =
                    (&x[row + from..][..len], &mut best[to..][..len], &mut places[to..][..len]);
                for at in 0..len {
                    // Sums and masks, since an `if` would become a masked store.
                    let wins = is_greater(x[at], best[at]) | (places[at] == u32::MAX);
                    let mask = u32::from(wins).wrapping_neg();
                    best[at] = T::ZERO + if wins { x[at] } else { best[at] };
                    places[at] = places[at].wrapping_add(
                        ((row + from) as u32 + at as u32).wrapping_sub(places[at]) & mask,
                    );
                }
            }
        }
    }
}

/// Packs the pieces of `all` that start `step` apart.
#[inline(always)]
fn subsample<T: Copy>(all: &[T], step: usize, out: &mut [T], piece: usize) {
    for (from, to) in (0..).step_by(step).zip((0..out.len()).step_by(piece)) {
        // A fixed length is one move, and the next piece overwrites its excess.
        match (all[from..].first_chunk::<8>(), out[to..].first_chunk_mut()) {
            (Some(from), Some(to)) if piece <= 8 => *to = *from,
            _ => out[to..][..piece].copy_from_slice(&all[from..][..piece]),
        }
    }
}

impl<T: Float> Operation<T> for MaxPool {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let it = Windows::new(inputs[0].shape(), self.window, self.positions)?;
        let (line, [images, down, _, channels]) = (it.line(), it.shape);
        let group = job_size(images * down, 4 * line);
        Tensor::build(&it.shape, |y| {
            self.places = Buffer::stale(y.len());
            let jobs = y.chunks_mut(group * line).zip(self.places.chunks_mut(group * line));
            each(
                (0..).step_by(group).zip(jobs),
                #[inline(always)]
                |(first, (y, places))| {
                    let step = if it.shape[2] > 1 { it.window.stride[1] } else { 1 } * channels;
                    let span = (it.shape[2] - 1) * step + channels;
                    let (mut best, mut found) = (Buffer::stale(span), Buffer::stale(span));
                    let lines = y.chunks_mut(line).zip(places.chunks_mut(line));
                    for (number, (y, places)) in (first..).zip(lines) {
                        let x = &inputs[0].values()[number / down * it.image..];
                        it.maxima(number, x, &mut best, &mut found);
                        subsample(&best, step, y, channels);
                        subsample(&found, step, places, channels);
                    }
                },
            );
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let it = Windows::new(pass.inputs[0].shape(), self.window, self.positions)?;
        let size = it.shape[1] * it.line();
        let d_x = it.spread(&pass.inputs[0], |d_x, number| {
            let places = &self.places[number * size..][..size];
            for (&place, &gradient) in places.iter().zip(&gradient.values()[number * size..]) {
                d_x[place as usize] += gradient;
            }
        });
        pass.give(0, || Ok(d_x))
    }
}

struct SumPool(Window);

impl<T: Float> Operation<T> for SumPool {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let it = Windows::new(inputs[0].shape(), self.0, INSIDE)?;
        let (line, [images, down, _, channels]) = (it.line(), it.shape);
        let group = job_size(images * down, 4 * line);
        Tensor::build(&it.shape, |y| {
            each(
                (0..).step_by(group).zip(y.chunks_mut(group * line)),
                #[inline(always)]
                |(first, y)| {
                    y.fill(T::ZERO);
                    for (number, y) in (first..).zip(y.chunks_mut(line)) {
                        let x = &inputs[0].values()[number / down * it.image..];
                        it.visit(number, |pixel, read| {
                            add_to(&mut y[pixel..][..channels], &x[read..])
                        });
                    }
                },
            );
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let it = Windows::new(pass.inputs[0].shape(), self.0, INSIDE)?;
        let [_, down, _, channels] = it.shape;
        let d_x = it.spread(&pass.inputs[0], |d_x, image| {
            for number in image * down..(image + 1) * down {
                let d_y = &gradient.values()[number * it.line()..];
                it.visit(number, |pixel, read| add_to(&mut d_x[read..], &d_y[pixel..][..channels]));
            }
        });
        pass.give(0, || Ok(d_x))
    }
}

impl<T: Float> Tensor<T> {
    /// The largest in each window of [image, row, column, channel]. The padding, of at most half a
    /// window, never wins, and the first of equals gets the gradient.
    #[inline(never)]
    pub fn max_pool(&self, window: Window) -> Result<Self, Error> {
        Self::apply(MaxPool { window, positions: INSIDE, places: Buffer::stale(0) }, &[self])
    }

    /// The same, with one more window where the stride would leave pixels over, as with PyTorch's
    /// `ceil_mode`.
    #[inline(never)]
    pub fn max_pool_ceil(&self, window: Window) -> Result<Self, Error> {
        let pool = MaxPool { window, positions: covering_positions, places: Buffer::stale(0) };
        Self::apply(pool, &[self])
    }

    /// The mean of each window, with the padding counted as 0.
    #[inline(never)]
    pub fn average_pool(&self, window: Window) -> Result<Self, Error> {
        Self::apply(SumPool(window), &[self])?.scale(1.0 / (window.size[0] * window.size[1]) as f64)
    }
}
