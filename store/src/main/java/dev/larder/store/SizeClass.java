package dev.larder.store;

/// The slabs that serve one block size. A slab is open, draining, or full and on no list.
final class SizeClass {
  /// Bounds the pause that choosing takes in a very large heap.
  private static final int MOST_SLABS_CONSIDERED = 16_384;

  private final PageHeap pages;
  private final int blockBytes;
  private final int blocksPerSlab;
  private long open;
  private long draining;
  private long freeBlocks;

  SizeClass(PageHeap pages, int blockBytes) {
    this.pages = pages;
    this.blockBytes = blockBytes;
    blocksPerSlab = Slab.BYTES / blockBytes;
  }

  long take() {
    if (open == 0) {
      open = Slab.link(0, Slab.create(pages.take(Slab.BYTES)));
      freeBlocks += blocksPerSlab;
    }
    long block = Slab.take(open, blockBytes);
    freeBlocks--;
    if (Slab.liveBlocks(open) == blocksPerSlab) {
      open = Slab.next(open);
    }
    return block;
  }

  void giveBack(long block) {
    long slab = Slab.holding(block);
    Slab.giveBack(slab, block);
    freeBlocks++;
    int live = Slab.liveBlocks(slab);
    if (live == blocksPerSlab - 1) {
      open = Slab.link(open, slab);
    } else if (live == 0) {
      retire(slab);
    }
  }

  /// The bytes that packing every block tightly would free.
  long reclaimableBytes() {
    return freeBlocks / blocksPerSlab * Slab.BYTES;
  }

  /// Closes the sparser slabs to new blocks, as many as the others have room to absorb.
  void startDraining() {
    long spareSlabs = freeBlocks / blocksPerSlab;
    if (spareSlabs == 0) {
      return;
    }
    long slabs = 0;
    long liveBlocks = 0;
    for (long slab = open; slab != 0 && slabs < MOST_SLABS_CONSIDERED; slab = Slab.next(slab)) {
      slabs++;
      liveBlocks += Slab.liveBlocks(slab);
    }
    long slab = open;
    for (long seen = 0; seen < slabs && spareSlabs > 0; seen++) {
      long next = Slab.next(slab);
      if (Slab.liveBlocks(slab) * slabs <= liveBlocks) {
        open = Slab.unlink(open, slab);
        draining = Slab.link(draining, slab);
        Slab.setDraining(slab, true);
        spareSlabs--;
      }
      slab = next;
    }
  }

  void stopDraining() {
    while (draining != 0) {
      long slab = draining;
      draining = Slab.next(slab);
      Slab.setDraining(slab, false);
      open = Slab.link(open, slab);
    }
  }

  private void retire(long slab) {
    if (Slab.isDraining(slab)) {
      draining = Slab.unlink(draining, slab);
    } else {
      open = Slab.unlink(open, slab);
    }
    freeBlocks -= blocksPerSlab;
    pages.giveBack(Slab.page(slab), Slab.BYTES);
  }
}
