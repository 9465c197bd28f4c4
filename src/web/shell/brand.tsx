export const Brand = () => (
  <span class="brand">
    <img src="page/icon.svg" alt="" width={24} height={24} />
    Assay
  </span>
);
