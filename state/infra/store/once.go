package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
)

// receiptLife is how long a write is remembered, which is far longer than any retry.
const receiptLife = 10 * time.Minute

// Once is [Store.Update] for a write that may arrive twice because its reply was lost.
// The result commits with the write, as JSON, and a second call with the same key
// returns it without calling write. It is kept for some minutes, so it should be
// small and hold nothing secret. With an empty key, write always runs.
//
// After a commit that is [Uncertain] it asks again for a while, which finds the result
// or else runs write a second time.
func Once[R any](ctx context.Context, s Store, key protocol.WriteKey, zones []Zone, write func(Tx) (R, error)) (result R, err error) {
	if key == "" {
		err = s.Update(ctx, zones, func(tx Tx) (err error) {
			result, err = write(tx)
			return err
		})
		return result, err
	}
	result, err = attempt(ctx, s, key, zones, write)
	doubt, uncertain := errors.AsType[Uncertain](err)
	if !uncertain {
		return result, err
	}
	for start := time.Now(); time.Since(start) < LockTimeout && ctx.Err() == nil; time.Sleep(LockTimeout / 20) {
		if result, err = attempt(ctx, s, key, zones, write); err == nil || ctx.Err() == nil && protocol.AsRefusal(err).Code != protocol.StoreUnavailable {
			return result, err
		}
	}
	return result, doubt
}

func attempt[R any](ctx context.Context, s Store, key protocol.WriteKey, zones []Zone, write func(Tx) (R, error)) (result R, err error) {
	// Keys end in a random character, which spreads writers over many zones.
	receipts := Zone("receipts:" + key[len(key)-1:])
	err = s.Update(ctx, append(slices.Clip(zones), receipts), func(tx Tx) (err error) {
		var done bool
		if result, done, err = GetJSON[R](tx, receipts, string(key)); err != nil {
			return err
		}
		if _, remote := RemoteOf(s); done && remote {
			// A commit whose wait for a standby was cut short is seen, but is not safe
			// until a later one has waited that out.
			return PutJSON(tx, receipts, string(key), result)
		} else if done {
			return nil
		}
		if result, err = write(tx); err != nil {
			return err
		}
		if err := expireReceipts(tx, receipts, key); err != nil {
			return err
		}
		return PutJSON(tx, receipts, string(key), result)
	})
	return result, err
}

// expireReceipts drops a few old receipts for each new one, so that no write pays for many.
func expireReceipts(tx Tx, receipts Zone, newest protocol.WriteKey) error {
	now, _ := newest.Time()
	left := 8
	return deleteWhile(tx, receipts, "", func(key string) bool {
		made, _ := protocol.WriteKey(key).Time()
		left--
		return left >= 0 && now.Sub(made) > receiptLife
	})
}
