module example {
    requires dev.respite;
}
