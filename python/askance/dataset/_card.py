"""Which card a worker is to use."""

import os
import subprocess


def use_given_card() -> None:
    """Ray names the card in `CUDA_VISIBLE_DEVICES`, by its index or UUID, which Vulkan ignores."""
    given = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")[0].strip()
    if not given:
        return
    query = ["nvidia-smi", "--query-gpu=index,uuid,pci.bus_id", "--format=csv,noheader"]
    try:
        listing = subprocess.run(query, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        return  # A node with no NVIDIA driver, whose GPUs were declared by hand.
    cards = [[cell.strip() for cell in line.split(",")] for line in listing.splitlines()]
    if len(cards) < 2:
        return
    for index, uuid, address in cards:
        if given == index or (given.startswith("GPU-") and uuid.startswith(given)):
            os.environ["ASKANCE_GPU"] = address
            return
    raise RuntimeError(f"Ray gave the card {given}, which nvidia-smi lacks; use the CPU back end")
