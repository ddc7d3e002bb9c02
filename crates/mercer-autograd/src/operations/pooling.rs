//! The maximum or the mean of each window, channel by channel.

use mercer_linalg::network::Buffer;
use mercer_linalg::threads::job_size;

use super::convolution::IMAGES;
use super::reduction::beats;
use crate::loops::{add_to, each};
use crate::{Backward, Error, Float, Operation, Tensor, Window};

/// The windows of one image.
struct Windows {
    /// The shape of the result.
    shape: [usize; 4],
    /// The size of one image of the input.
    image: usize,
    /// For each position down, and each across, the offsets that it reads inside the image.
    reads: [Vec<Vec<usize>>; 2],
}

impl Windows {
    fn new(shape: &[usize], window: Window) -> Result<Self, Error> {
        let &[images, rows, columns, channels @ (1..)] = shape else {
            return Err(Error::shape("pooling", IMAGES, shape));
        };
        let misfit = || Error::Window { operation: "pooling", window, shape: shape.into() };
        let is_small = (0..2).all(|axis| {
            window.padding[axis] <= window.size[axis] / 2 && window.size[axis] < 1 << 16
        });
        let positions =
            window.positions([rows, columns]).filter(|_| is_small).ok_or_else(misfit)?;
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
            return Err(misfit());
        }
        Ok(Self {
            shape: [images, positions[0], positions[1], channels],
            image: rows * columns * channels,
            reads,
        })
    }

    /// The size of one row of the result.
    fn line(&self) -> usize {
        self.shape[2] * self.shape[3]
    }

    /// Calls `visit` with each pixel's offset in row `line` of the result, each offset that it
    /// reads from the start of that row's image, and whether that is its first.
    #[inline(always)]
    fn visit(&self, line: usize, mut visit: impl FnMut(usize, usize, bool)) {
        for (pixel, across) in self.reads[1].iter().enumerate() {
            let mut is_first = true;
            for down in &self.reads[0][line % self.shape[1]] {
                for across in across {
                    visit(pixel * self.shape[3], down + across, is_first);
                    is_first = false;
                }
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

/// The window, and where in its image each maximum was first found.
struct MaxPool(Window, Buffer<u32>);

/// Takes `N` channels of a pixel into the running maxima. A fixed length needs no loop.
#[inline(always)]
fn compete<T: Float, const N: usize>(
    x: &[T],
    offset: usize,
    best: &mut [T],
    places: &mut [u32],
    is_first: bool,
) {
    if let (Some(x), Some(best), Some(places)) =
        (x[offset..].first_chunk::<N>(), best.first_chunk_mut::<N>(), places.first_chunk_mut::<N>())
    {
        let (x, mut values, mut found) = (*x, *best, *places);
        for lane in 0..N {
            let wins = is_first | beats(x[lane], values[lane]);
            values[lane] = if wins { x[lane] } else { values[lane] };
            found[lane] = if wins { offset as u32 + lane as u32 } else { found[lane] };
        }
        (*best, *places) = (values, found);
    }
}

impl<T: Float> Operation<T> for MaxPool {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let it = Windows::new(inputs[0].shape(), self.0)?;
        let (line, [images, down, _, channels]) = (it.line(), it.shape);
        let group = job_size(images * down, 4 * line);
        Tensor::build(&it.shape, |y| {
            self.1 = Buffer::stale(y.len());
            each(
                (0..)
                    .step_by(group)
                    .zip(y.chunks_mut(group * line).zip(self.1.chunks_mut(group * line))),
                #[inline(always)]
                |(first, (y, places))| {
                    for (number, (y, places)) in
                        (first..).zip(y.chunks_mut(line).zip(places.chunks_mut(line)))
                    {
                        let x = &inputs[0].values()[number / down * it.image..];
                        // The last few channels go with some that have been seen, which does no harm.
                        macro_rules! by {
                            ($lanes:literal) => {
                                it.visit(
                                    number,
                                    #[inline(always)]
                                    |pixel, read, is_first| {
                                        for part in 0..channels.div_ceil($lanes) {
                                            let channel = (part * $lanes).min(channels - $lanes);
                                            let (y, places) = (
                                                &mut y[pixel + channel..],
                                                &mut places[pixel + channel..],
                                            );
                                            compete::<T, $lanes>(
                                                x,
                                                read + channel,
                                                y,
                                                places,
                                                is_first,
                                            );
                                        }
                                    },
                                )
                            };
                        }
                        match channels {
                            16.. => by!(16),
                            4.. => by!(4),
                            _ => by!(1),
                        }
                    }
                },
            );
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let it = Windows::new(pass.inputs[0].shape(), self.0)?;
        let size = it.shape[1] * it.line();
        let at_x = it.spread(&pass.inputs[0], |at_x, number| {
            for (&place, &gradient) in
                self.1[number * size..][..size].iter().zip(&gradient.values()[number * size..])
            {
                at_x[place as usize] += gradient;
            }
        });
        pass.give(0, || Ok(at_x))
    }
}

struct SumPool(Window);

impl<T: Float> Operation<T> for SumPool {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let it = Windows::new(inputs[0].shape(), self.0)?;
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
                        it.visit(number, |pixel, read, _| {
                            add_to(&mut y[pixel..][..channels], &x[read..])
                        });
                    }
                },
            );
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let it = Windows::new(pass.inputs[0].shape(), self.0)?;
        let [_, down, _, channels] = it.shape;
        let at_x = it.spread(&pass.inputs[0], |at_x, image| {
            for number in image * down..(image + 1) * down {
                let at_y = &gradient.values()[number * it.line()..];
                it.visit(number, |pixel, read, _| {
                    add_to(&mut at_x[read..], &at_y[pixel..][..channels])
                });
            }
        });
        pass.give(0, || Ok(at_x))
    }
}

impl<T: Float> Tensor<T> {
    /// The largest in each window of [image, row, column, channel]. The padding, of at most half a
    /// window, never wins, and the first of equals gets the gradient.
    pub fn max_pool(&self, window: Window) -> Result<Self, Error> {
        Self::apply(MaxPool(window, Buffer::stale(0)), &[self])
    }

    /// The mean of each window, with the padding counted as 0.
    pub fn average_pool(&self, window: Window) -> Result<Self, Error> {
        Self::apply(SumPool(window), &[self])?.scale(1.0 / (window.size[0] * window.size[1]) as f64)
    }
}
