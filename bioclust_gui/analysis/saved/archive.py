"""Arrays and texts as members of a zip file, written and read in short steps."""

import math
import zipfile
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy

from bioclust_gui.compute.threads import spans
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.tables.strings import Strings

_STEP = 1 << 24  # bytes
_SCHEMA = pa.schema([pa.field("text", pa.string(), nullable=False)])


class Packer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._waiting: dict[str, np.ndarray] = {}

    def array(self, name: str, array: np.ndarray) -> str:
        """Take an array for `flush` to write, and give its member's name."""
        self._waiting[f"{name}.npy"] = np.ascontiguousarray(array)
        return f"{name}.npy"

    def flush(self) -> Work[None]:
        for name, array in self._waiting.items():
            data = array.reshape(-1).view(np.uint8)
            with self._archive.open(name, "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(array))
                for start, stop in spans(len(data), _STEP):
                    yield Progress("Saving the numbers", start / len(data))
                    member.write(data[start:stop].data)

    def texts(self, name: str, blocks: Iterable[Strings], count: int) -> Work[None]:
        options = pa.ipc.IpcWriteOptions(compression="zstd")
        with (
            self._archive.open(f"{name}.arrows", "w", force_zip64=True) as member,
            pa.ipc.new_stream(member, _SCHEMA, options=options) as stream,
        ):
            for at, block in enumerate(blocks):
                yield Progress("Saving the table", at / count)
                stream.write_batch(pa.RecordBatch.from_arrays([block], schema=_SCHEMA))


class Unpacker:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def arrays(self) -> Work[dict[str, np.ndarray]]:
        arrays = {}
        for info in self._archive.infolist():
            if info.filename.endswith(".npy"):
                arrays[info.filename] = yield from self._array(info)
        return arrays

    def _array(self, info: zipfile.ZipInfo) -> Work[np.ndarray]:
        with self._archive.open(info) as member:
            npy.read_magic(member)
            shape, by_column, dtype = npy.read_array_header_1_0(member)
            size = math.prod(shape) * dtype.itemsize
            if by_column or dtype.kind not in "biuf" or size != info.file_size - member.tell():
                raise ValueError(info.filename)
            data = np.empty(size, np.uint8)
            for start, stop in spans(size, _STEP):
                yield Progress("Opening the numbers", start / size)
                data[start:stop] = np.frombuffer(member.read(stop - start), np.uint8)
        return data.view(dtype).reshape(shape)

    def texts(self, name: str) -> Work[list[Strings]]:
        blocks, info = [], self._archive.getinfo(f"{name}.arrows")
        with self._archive.open(info) as member:
            while member.read(_STEP):  # the checksum first: Arrow believes the sizes that it reads
                yield Progress("Opening the table", 0)
            member.seek(0)
            for batch in pa.ipc.open_stream(member):
                batch.validate(full=True)
                if batch.schema != _SCHEMA or batch[0].null_count:
                    raise ValueError(name)
                blocks.append(batch[0])
                yield Progress("Opening the table", member.tell() / info.file_size)
        return blocks
