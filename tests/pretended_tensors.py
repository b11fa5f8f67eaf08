"""Tensors on the cards of `pretended_gpu`. Each lies on the CPU, and its storage notes its card."""

import torch
from torch.overrides import TorchFunctionMode, redispatch_function
from torch.utils._pytree import tree_leaves

# These take or give a device, or only compare tensors' types.
UNTOUCHED = {"device", "_parse_to", "_has_compatible_shallow_copy_type", "__set__"}
# Real CUDA takes tensors of several devices in these.
ACROSS_DEVICES = {"copy_", "view_as", "expand_as", "reshape_as"}
# These keep their lengths on the CPU.
OF_SEQUENCES = {"_pack_padded_sequence", "_pad_packed_sequence", "lstm"}
HOST = "host"


def place_of(tensor):
    """The number of its card, or HOST."""
    if tensor.is_sparse:
        return HOST
    return getattr(tensor.untyped_storage(), "card", HOST)


def _named_place(device):
    device = torch.device("cuda", device) if isinstance(device, int) else torch.device(device)
    return (device.index or 0) if device.type == "cuda" else HOST


def _tensors_in(values):
    return [each for each in tree_leaves(values) if isinstance(each, torch.Tensor)]


class CardTensors(TorchFunctionMode):
    """`used` has the cards that have held a tensor."""

    def __init__(self):
        super().__init__()
        self.used = set()

    def __torch_function__(self, function, types, arguments=(), options=None):
        name, options = function.__name__, dict(options or {})
        if name == "__get__":
            return self._attribute(function, arguments[0])
        if name == "device" and arguments and isinstance(arguments[0], int):
            return torch.device("cuda", arguments[0])
        if name in UNTOUCHED:
            return function(*arguments, **options)
        if name == "backward":
            # Checkpointed layers run again inside it, and must still see their cards.
            with self:
                return redispatch_function(function, types, arguments, options)
        if name == "pin_memory":
            return arguments[0]
        if name in ("to", "cpu", "cuda", "type_as"):
            return self._move(name, *arguments, **options)
        if name in ("numpy", "__array__") and place_of(arguments[0]) != HOST:
            raise TypeError("can't convert cuda device type tensor to numpy. Use Tensor.cpu() first.")
        if options.get("device") is None:
            place = self._common_place(name, arguments, options)
        elif (place := _named_place(options["device"])) != HOST:
            options["device"] = "cpu"
        result = self.compute(place, function, arguments, options)
        if name in ("_pack_padded_sequence", "_pad_packed_sequence"):
            self._put(result[0], place)
        else:
            self._put(result, place)
        return result

    def compute(self, place, function, arguments, options):
        return function(*arguments, **options)

    def copy(self, tensor, place, dtype):
        return tensor.to(dtype, copy=True)

    def _attribute(self, getter, tensor):
        name, value = getattr(getter.__self__, "__name__", ""), getter(tensor)
        if name not in ("device", "is_cuda", "is_cpu", "grad") or (place := place_of(tensor)) == HOST:
            return value
        if name == "grad":
            self._put(value, place)
            return value
        return {"device": torch.device("cuda", place), "is_cuda": True, "is_cpu": False}[name]

    def _move(self, name, tensor, *arguments, copy=False, **options):
        if name in ("cpu", "cuda"):
            place, dtype = _named_place(arguments[0] if arguments else name), None
        elif arguments and isinstance(arguments[0], torch.Tensor):
            place, dtype = place_of(arguments[0]), arguments[0].dtype
        else:
            given = [*arguments, options.get("device"), options.get("dtype")]
            device = next((each for each in given if type(each) in (str, int, torch.device)), None)
            dtype = next((each for each in given if isinstance(each, torch.dtype)), None)
            if device is not None and str(device) == "meta":
                return tensor.to(*arguments, **options)
            place = place_of(tensor) if device is None else _named_place(device)
        if place == place_of(tensor):
            moved = tensor.to(dtype or tensor.dtype, copy=copy)
        else:
            moved = self.copy(tensor, place, dtype or tensor.dtype)
        self._put(moved, place)
        return moved

    def _common_place(self, name, arguments, options):
        tensors = _tensors_in([arguments, options])
        if not tensors:
            return HOST
        first = place_of(tensors[0])
        # PyTorch groups the lists of these by device in C++, where all of them show the CPU.
        is_grouped = name.startswith(("_foreach_", "_fused_"))
        if name in ACROSS_DEVICES or name in OF_SEQUENCES or is_grouped:
            return first
        # A single number on the CPU goes with any device, and so do indices there.
        if name in ("__getitem__", "__setitem__"):
            indices = [each for each in _tensors_in(arguments[1]) if place_of(each) != HOST]
            if name == "__setitem__" and isinstance(arguments[1], slice | int):
                return first
            tensors = [arguments[0], *indices, *_tensors_in(arguments[2:])]
        places = {place_of(each) for each in tensors if each.dim() or place_of(each) != HOST}
        if len(places) > 1:
            raise RuntimeError(f"Expected all tensors to be on the same device, but {name} got {places}")
        return places.pop() if places else HOST

    def _put(self, result, place):
        if place != HOST:
            self.used.add(place)
            for tensor in _tensors_in(result):
                tensor.untyped_storage().card = place
