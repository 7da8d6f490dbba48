"""The denoiser's network and filter in PyTorch. src/render/denoise/network.h is the same in C++."""

from pathlib import Path

import torch
import torch.nn.functional as nnf
from torch import Tensor, nn

CHANNELS = [(16, 32), (32, 32), (48, 48), (64, 64), (64, 64)]  # The encoder's and the decoder's, on each level.
LEAST_ALBEDO = 0.05
TAPS = [(y, x) for y in range(5) for x in range(5) if y % 4 or x % 4]  # 5x5 pixels without the corners.
POOLING, MODULATION, NORMAL_FALLOFF, ALBEDO_FALLOFF = 25, 26, 27, 28

# The channels of a noisy image.
COLOR, ALPHA, DEVIATION, SPP, ALBEDO, NORMAL = (
    slice(*ends) for ends in [(0, 3), (3, 4), (4, 5), (5, 6), (6, 9), (9, 12)]
)


def make_inputs(noisy: Tensor) -> Tensor:
    roots = noisy[:, COLOR].mean(1, keepdim=True).clamp(min=0).sqrt()
    brightness = nnf.interpolate(nnf.avg_pool2d(roots, 16) ** 2, scale_factor=16, mode="bilinear") + 1e-15
    light = torch.cat([noisy[:, COLOR], 4 * noisy[:, DEVIATION]], 1)
    levels = ((light / brightness).clamp(0, 1e4) + 0.01).log() / 2
    albedo = noisy[:, ALBEDO].clamp(min=0).sqrt() * 2 - 1
    return torch.cat([levels, albedo, 1 - noisy[:, ALPHA], noisy[:, NORMAL], 4 * noisy[:, SPP] ** -0.25 - 2], 1)


def coarse_taps(coarse: Tensor) -> Tensor:
    """For each pixel of the next finer level, the four nearest pixels of this one, along a new third axis."""
    padded = nnf.pad(nnf.interpolate(coarse, scale_factor=2), [1] * 4)
    height, width = padded.shape[2] - 2, padded.shape[3] - 2
    is_odd_x = torch.arange(width, device=coarse.device) % 2 == 1
    is_odd_y = torch.arange(height, device=coarse.device)[:, None] % 2 == 1
    columns = [padded[..., 1:-1], torch.where(is_odd_x, padded[..., 2:], padded[..., :-2])]
    near = [each[:, :, 1:-1] for each in columns]
    return torch.stack(near + [torch.where(is_odd_y, each[:, :, 2:], each[:, :, :-2]) for each in columns], 2)


def own_taps(level: Tensor) -> Tensor:
    """For each pixel, those around it, along a new third axis."""
    padded, (height, width) = nnf.pad(level, [2] * 4), level.shape[2:]
    return torch.stack([padded[..., y : y + height, x : x + width] for y, x in TAPS], 2)


def weight_of(logit: Tensor) -> Tensor:
    return logit.clamp(-30, 30).exp()


def apply_filter(noisy: Tensor, logits: list[Tensor]) -> Tensor:
    """Gives the colour, not premultiplied, and the filtered alpha."""
    alpha, albedo = noisy[:, ALPHA], noisy[:, ALBEDO] + LEAST_ALBEDO
    logits = [each.float() for each in logits]

    # The last channel is 1 inside the image, so it adds up the weights that count.
    pyramid = [torch.cat([noisy[:, COLOR], alpha, albedo * alpha, torch.ones_like(alpha)], 1)]
    guides = [torch.cat([noisy[:, NORMAL], albedo.mean(1, keepdim=True).clamp(min=0).sqrt()], 1)]
    for logit in logits[:-1]:
        weight = weight_of(logit[:, POOLING, None])
        total = nnf.avg_pool2d(pyramid[-1] * weight, 2)
        pyramid.append(total / total[:, -1:])
        guides.append((nnf.avg_pool2d(guides[-1] * weight, 2) / total[:, -1:]).detach())

    def weighted_sum(level: int, pixels: Tensor, their_guides: Tensor, first: int) -> Tensor:
        logit, differences = logits[level], (their_guides - guides[level][:, :, None]) ** 2
        penalty = weight_of(logit[:, NORMAL_FALLOFF, None]) * differences[:, :3].sum(1)
        penalty = penalty + weight_of(logit[:, ALBEDO_FALLOFF, None]) * differences[:, 3]
        return (pixels * weight_of(logit[:, first : first + pixels.shape[2]] - penalty)[:, None]).sum(2)

    filtered = None
    for level in reversed(range(len(pyramid))):
        total = weighted_sum(level, own_taps(pyramid[level]), own_taps(guides[level]), 0)
        if filtered is not None:
            total = total + weighted_sum(level, coarse_taps(filtered), coarse_taps(guides[level + 1]), len(TAPS))
        filtered = total / total[:, -1:]

    assert filtered is not None
    modulation = logits[0][:, MODULATION, None].sigmoid()
    scale = torch.lerp(1 / (filtered[:, 3:4] + 1e-6), albedo / (filtered[:, 4:7] + 1e-7), modulation)
    return torch.cat([filtered[:, :3] * scale, filtered[:, 3:4]], 1)


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        sizes = [(12, CHANNELS[0][0], 3)]
        for encoder, _ in CHANNELS:
            sizes.append((sizes[-1][1], encoder, 3))
        coarse = 0
        for level, (encoder, decoder) in reversed(list(enumerate(CHANNELS))):
            sizes += [(coarse + encoder, decoder, 3), *[(decoder, decoder, 3)] * (level in (1, 2)), (decoder, 32, 1)]
            coarse = decoder
        self.layers = nn.ModuleList(
            nn.Conv2d(inputs, outputs, side, padding=side // 2) for inputs, outputs, side in sizes
        )

        # At first the filter is a small blur on each level.
        blur = [-((y - 2) ** 2 + (x - 2) ** 2) / 2 for y, x in TAPS]
        start = torch.tensor([*blur, 0.5, -0.5, -0.5, -1.5, 0, 1, 3, 3, 0, 0, 0])
        for layer in self.layers:
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            nn.init.zeros_(layer.bias)
            if layer.kernel_size == (1, 1):
                layer.weight.data *= 0.05
                layer.bias.data.copy_(start)

    def forward(self, inputs: Tensor) -> list[Tensor]:
        """Gives the filter's logits for each level, from the full resolution down."""
        layers = iter(self.layers)
        skips = [next(layers)(inputs).relu()]
        for level in range(len(CHANNELS)):
            skips.append(next(layers)(nnf.max_pool2d(skips[-1], 2) if level else skips[-1]).relu())
        logits: list[Tensor] = []
        features = None
        for level in reversed(range(len(CHANNELS))):
            skip = skips[level + 1]
            features = skip if features is None else torch.cat([nnf.interpolate(features, scale_factor=2), skip], 1)
            for _ in range(2 if level in (1, 2) else 1):
                features = next(layers)(features).relu()
            logits.insert(0, next(layers)(features))
        return logits

    def save(self, file: Path) -> None:
        """Writes half floats, in the order that kernel::Convolution describes."""
        parts = []
        for layer in self.layers:
            taps = layer.weight.detach().unflatten(1, (-1, 4)).permute(0, 1, 4, 3, 2).flatten(1)
            groups = torch.cat([layer.bias.detach()[:, None], taps], 1).unflatten(0, (-1, 16))
            parts.append(groups.transpose(1, 2).flatten())
        file.write_bytes(torch.cat(parts).half().cpu().numpy().astype("<f2").tobytes())
