"""A padded batch as one list of real tokens. Only attention needs them in rows again."""

from dataclasses import dataclass

import torch

# On a CPU, rows attend in bands whose shortest row is at least this share of the longest.
BAND, BANDED_ON = 0.8, ("cpu",)


@dataclass(frozen=True)
class Layout:
    """How to arrange lists of queries and keys in padded bands of rows, and back.

    `masks` has for each band which keys a query sees, shaped (rows, 1, queries, keys). Unless the bands
    `are_padded`, the lists are in their order already.
    """

    queries: torch.Tensor
    keys: torch.Tensor
    masks: list[torch.Tensor]
    back: torch.Tensor
    are_padded: bool

    def query_bands(self, lines: torch.Tensor, heads: int) -> list[torch.Tensor]:
        """Each band is shaped (rows, heads, tokens, units of a head)."""
        return self._in_bands(lines, self.queries, [mask.shape[2] for mask in self.masks], heads)

    def key_bands(self, lines: torch.Tensor, heads: int) -> list[torch.Tensor]:
        return self._in_bands(lines, self.keys, [mask.shape[3] for mask in self.masks], heads)

    def joined(self, bands: list[torch.Tensor]) -> torch.Tensor:
        """The reverse of `query_bands`."""
        lines = torch.cat([band.transpose(1, 2).flatten(2).flatten(0, 1) for band in bands])
        return lines.index_select(0, self.back) if self.are_padded else lines

    def _in_bands(
        self, lines: torch.Tensor, places: torch.Tensor, widths: list[int], heads: int
    ) -> list[torch.Tensor]:
        if self.are_padded:
            lines = lines.index_select(0, places)
        shapes = [(len(mask), width) for mask, width in zip(self.masks, widths, strict=True)]
        bands = lines.split([rows * width for rows, width in shapes])
        return [
            band.view(*shape, heads, -1).transpose(1, 2) for band, shape in zip(bands, shapes, strict=True)
        ]


def layout(owners: torch.Tensor, asking: torch.Tensor, device: torch.device, by_row: bool = False) -> Layout:
    """`owners` is -1 on padding. A token sees those of owner 0 and of its own. `asking` marks the queries.

    `by_row` makes each row a band, so that not even its rounding depends on the other rows.
    """
    real = owners >= 0
    query_owners, key_owners = owners[asking], owners[real]
    queries, keys, masks, filled = [], [], [], []
    if by_row:
        bands = [slice(row, row + 1) for row in range(len(owners))]
    else:
        bands = _bands(real.sum(1).tolist(), 0 if has_one_band(device) else BAND)
    for rows in bands:
        (query, is_query), (key, is_key) = _places(asking, rows), _places(real, rows)
        seen = key_owners[key].where(is_key, -1)[:, None, :]
        masks.append(((seen == 0) | (seen == query_owners[query][:, :, None]))[:, None])
        queries.append(query.flatten())
        keys.append(key.flatten())
        filled.append(is_query.flatten())
    back = torch.cat(filled).nonzero()[:, 0]
    return Layout(
        send(torch.cat(queries), device),
        send(torch.cat(keys), device),
        [send(mask, device) for mask in masks],
        send(back, device),
        are_padded=not by_row,
    )


def has_one_band(device: torch.device) -> bool:
    return device.type not in BANDED_ON


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy to the device without waiting for the work that is queued there."""
    return (tensor.pin_memory() if device.type == "cuda" and tensor.is_cpu else tensor).to(
        device, non_blocking=True
    )


def _bands(lengths: list[int], share: float) -> list[slice]:
    starts = [0]
    for row in range(1, len(lengths)):
        band = lengths[starts[-1] : row + 1]
        if min(band) < share * max(band):
            starts.append(row)
    return list(map(slice, starts, [*starts[1:], len(lengths)]))


def _places(marked: torch.Tensor, rows: slice) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the places of these rows' marked tokens among all marked ones, and which slots are real."""
    counts = marked.sum(1, keepdim=True)
    starts, counts = (counts.cumsum(0) - counts)[rows], counts[rows]
    slots = torch.arange(int(counts.max()))
    return starts + slots.minimum(counts - 1), slots < counts
