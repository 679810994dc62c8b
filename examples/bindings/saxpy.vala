/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Computes y += 2.5 * x. Build with: valac --pkg coracle saxpy.vala */

int main (string[] args) {
    if (args.length < 2) {
        printerr ("Usage: %s saxpy.cl [DEVICE]\n", args[0]);
        return 2;
    }

    float[] x = { 1, 2, 3, 4 }, y = { 10, 20, 30, 40 };

    try {
        var device = new CCL.Device.matching (args.length > 2 ? args[2] : null);
        var ctx = new CCL.Context.for_devices ({ device });
        var queue = new CCL.Queue (ctx, device, 0);
        var program = new CCL.Program.load (ctx, args[1], null);

        var dx = new CCL.Buffer.copy (ctx, (uint8[]) x);
        var dy = new CCL.Buffer.copy (ctx, (uint8[]) y);

        var arguments = new List<Value?> ();
        arguments.append (2.5);
        arguments.append (dx);
        arguments.append (dy);
        program.get_kernel ("saxpy").launch (queue, new CCL.Range ({ x.length }), arguments);

        var bytes = dy.read_bytes (queue);
        unowned float[] result = (float[]) bytes.get_data ();
        print ("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
        return 0;
    } catch (CCL.ErrorCode.DEVICE_NOT_FOUND error) {
        printerr ("%s\n", error.message);
        return 3;
    } catch (Error error) {
        printerr ("%s\n", error.message);
        return 1;
    }
}
