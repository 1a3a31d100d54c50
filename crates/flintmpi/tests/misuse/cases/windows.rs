use flintmpi::Result;
use flintmpi::window::Window;

fn read_during_a_get(window: &mut Window<u8>, mut room: [u8; 4]) -> Result<u8> {
    window.fence(|epoch| {
        epoch.get(&mut room, 0, 0)?;
        Ok(room[0]) //~ E0503
    })
}

fn buffer_that_dies_before_its_epoch(window: &mut Window<u8>) -> Result<()> {
    window.fence(|epoch| {
        let data = vec![0];
        epoch.put(&data, 0, 0) //~ E0597
    })
}

fn buffer_that_the_put_would_drop(window: &mut Window<u8>) -> Result<()> {
    window.fence(|epoch| epoch.put(vec![0], 0, 0)) //~ E0277
}
